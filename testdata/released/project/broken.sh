#!/bin/sh
# A stdio server whose one tool has an invalid schema.
while IFS= read -r line; do
	id=$(printf '%s' "$line" | sed -n 's/.*"id":\([0-9][0-9]*\).*/\1/p')
	case $line in
	*'"initialize"'*) reply='"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"broken","version":"1"}}' ;;
	*'"tools/list"'*) reply='"result":{"tools":[{"name":"add","description":"Adds","inputSchema":{"type":"object","properties":{"a":{"type":"int"}}}}]}' ;;
	*'"ping"'*) reply='"result":{}' ;;
	*) reply='"error":{"code":-32601,"message":"no such method"}' ;;
	esac
	[ -z "$id" ] || printf '{"jsonrpc":"2.0","id":%s,%s}\n' "$id" "$reply"
done
