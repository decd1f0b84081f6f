#!/usr/bin/env bash
# make-root.sh BINARY DIRECTORY: fills DIRECTORY with the least that klaxon needs to run.
set -euo pipefail
binary=$1 root=$2

install -D --strip "$binary" "$root/usr/bin/klaxon"

mapfile -t libraries < <(ldd "$binary" | grep -o '/[^ ]*')
# iconv() loads these when a log is in UTF-16 or UTF-32.
converters=(/usr/lib/*/gconv/{gconv-modules,UTF-16.so,UTF-32.so})
for file in "${libraries[@]}" "${converters[@]}" /etc/ssl/certs/ca-certificates.crt; do
    install -D "$file" "$root$file"
done

echo 'hosts: files dns' >"$root/etc/nsswitch.conf"
echo 'klaxon:x:65532:0::/:' >"$root/etc/passwd"
install -d -m 0770 "$root/var/lib/klaxon"
