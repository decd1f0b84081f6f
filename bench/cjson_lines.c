/* The yardstick for JSON logs: parses each line of a file with cJSON, and does nothing else. */
#include <cjson/cJSON.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
    if (!file)
        return 2;

    char *line = NULL;
    size_t capacity = 0, parsed = 0;
    for (ssize_t length; (length = getline(&line, &capacity, file)) > 0;) {
        cJSON *document = cJSON_ParseWithLength(line, (size_t)length);
        parsed += document != NULL;
        cJSON_Delete(document);
    }
    printf("%zu\n", parsed);
    free(line);
    fclose(file);
    return 0;
}
