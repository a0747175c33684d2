# Ways into the applications from outside the browser, for setting tasks up and judging them.

sql() {
	python3 -c 'import sqlite3, sys
with sqlite3.connect(sys.argv[1]) as db:
    for statement in sys.argv[2:]:
        for row in db.execute(statement): print(*row)' "$DJANGO_DB" "$@"
}

gitea() {
	path=$1
	shift
	curl -fsS -u "ada:$APP_PASSWORD" -H 'Content-Type: application/json' "${GITEA_URL:-http://127.0.0.1:18102}/api/v1$path" "$@"
}

drop_repository() {
	gitea /repos/ada/notes -X DELETE 2>/dev/null || true
}

fresh_repository() {
	drop_repository
	gitea /user/repos -d '{"name": "notes", "auto_init": true}' >/dev/null
}

flows() {
	curl -fsS -H 'Content-Type: application/json' "${NODE_RED_URL:-http://127.0.0.1:18103}/flows" "$@"
}

# holds EXPRESSION: a Python expression over `it`, the JSON on standard input.
holds() {
	python3 -c 'import json, sys; it = json.load(sys.stdin); sys.exit(not eval(sys.argv[1]))' "$1"
}
