#!/usr/bin/env bash
# Fails if a folder includes a header of one that it may not use (see docs/architecture.md), or if
# two types share a name.
set -euo pipefail
cd "$(dirname "$0")/.."

declare -A may_use=(
    [base]=""
    [model]="base"
    [yaml]="base model"
    [source]="base model"
    [parse]="base model"
    [notify]="base model"
    [rules]="base model yaml"
    [engine]="base model rules"
    [report]="base model rules"
    [pipeline]="base model yaml source parse rules engine"
    [daemon]="base model yaml source parse rules engine pipeline notify report"
    [cli]="base model yaml source parse rules engine pipeline notify report daemon"
)

status=0
while IFS=: read -r file line include; do
    folder=${file#src/}
    folder=${folder#include/klaxon/}
    folder=${folder%%/*}
    used=${include#*\"}
    used=${used#klaxon/}
    used=${used%%/*}
    if [[ " $folder ${may_use[$folder]} " != *" $used "* ]]; then
        echo "$file:$line: $folder may not use $used" >&2
        status=1
    fi
done < <(grep -rnE '^#include "(klaxon|\.\.)/' src include)

while read -r name; do
    echo "$name is defined more than once" >&2
    status=1
done < <(grep -rhoE '^(struct|enum|union) klx_\w+ \{' src include | cut -d' ' -f2 | sort | uniq -d)
exit $status
