version: 1
about: Nine tasks on Django admin, Gitea and Node-RED, with literal goals. The goals are model-labelled.
secrets:
  PASSWORD: APP_PASSWORD
tasks:
- name: django-add-group
  url: ${DJANGO_URL:-http://127.0.0.1:18101}/admin/
  goal: 1. Enter "admin" under Username and {{PASSWORD}} under Password. 2. Click "Log in". 3. In the Groups row click "Add". 4. Type "Editors" into Name. 5. In Available permissions pick "auth | user |
    Can view user". 6. Click "Choose". 7. Click "Save".
  setup: . ../suites/apps/backend.sh; sql 'delete from auth_group_permissions' 'delete from auth_group'
  verify: '. ../suites/apps/backend.sh; test "$(sql ''select g.name, codename from auth_group_permissions join auth_group g on g.id = group_id join auth_permission p on p.id = permission_id'')" = ''Editors view_user''

    '
- name: django-add-staff-user
  url: ${DJANGO_URL:-http://127.0.0.1:18101}/admin/
  goal: Set Username to admin and Password to {{PASSWORD}}, press the Log in button, click Add next to Users, set Username to bob, Password to {{NEW_PASSWORD}}, Password confirmation to {{NEW_PASSWORD}},
    press Save, turn on Staff status, press Save.
  secrets:
  - NEW_PASSWORD
  setup: . ../suites/apps/backend.sh; sql "delete from auth_user where username = 'bob'"
  verify: . ../suites/apps/backend.sh; test "$(sql "select is_staff from auth_user where username = 'bob'")" = 1
- name: django-bulk-delete
  url: ${DJANGO_URL:-http://127.0.0.1:18101}/admin/
  goal: Log in using admin for Username and {{PASSWORD}} for Password. Click on Users, select bob's checkbox, in Action pick "Delete selected users" and hit Go. On the confirmation page click "Yes, I’m
    sure".
  approve:
  - Go
  - Yes*
  setup: '. ../suites/apps/backend.sh; sql "insert or ignore into auth_user (username, password, first_name, last_name, email, is_superuser, is_staff, is_active, date_joined) values (''bob'', '''', '''', '''', '''',
    0, 0, 1, ''2030-01-01 00:00:00'')"

    '
  verify: . ../suites/apps/backend.sh; test "$(sql "select username from auth_user where username in ('admin', 'bob')")" = admin
- name: gitea-create-repository
  url: ${GITEA_URL:-http://127.0.0.1:18102}/user/login
  goal: Input ada for Username or Email Address, {{PASSWORD}} for Password, and click the Sign In button. Open Create… and click New Repository. The Repository Name is notes; enable Make repository private,
    set License to MIT, enable Initialize Repository (Adds .gitignore, License and README), then hit Create Repository.
  setup: . ../suites/apps/backend.sh; drop_repository
  verify: . ../suites/apps/backend.sh; gitea /repos/ada/notes | holds 'it["private"]' && gitea /repos/ada/notes/raw/LICENSE | grep -q 'MIT License'
- name: gitea-open-issue
  url: ${GITEA_URL:-http://127.0.0.1:18102}/user/login?redirect_to=/ada/notes
  goal: Sign in with Username or Email Address "ada" and Password {{PASSWORD}}, then Issues > New Issue, enter Fix login in Title, click Assignees, click ada, click back on Title, and press Create Issue.
  setup: . ../suites/apps/backend.sh; fresh_repository
  verify: . ../suites/apps/backend.sh; gitea /repos/ada/notes/issues/1 | holds 'it["title"] == "Fix login" and it["assignee"]["login"] == "ada"'
- name: gitea-add-file
  url: ${GITEA_URL:-http://127.0.0.1:18102}/user/login?redirect_to=/ada/notes
  goal: 'Fill in Username or Email Address: ada and Password: {{PASSWORD}}, then click Sign In. Under Add File choose New File. In "Name your file…" put "todo.txt", in the editor put "buy milk", and click
    on Commit Changes.'
  setup: . ../suites/apps/backend.sh; gitea /repos/ada/notes/issues/1 >/dev/null && ! gitea /repos/ada/notes/raw/todo.txt || fresh_repository
  verify: . ../suites/apps/backend.sh; test "$(gitea /repos/ada/notes/raw/todo.txt)" = 'buy milk'
- name: node-red-rename-flow
  approve:
  - Deploy
  url: ${NODE_RED_URL:-http://127.0.0.1:18103}/
  goal: Open Flow 1 with a double-click, type Orders in the Name field, hit Done, then click the Deploy button.
  setup: '. ../suites/apps/backend.sh; flows -d ''[{"id": "f1", "type": "tab", "label": "Flow 1"}]''

    '
  verify: . ../suites/apps/backend.sh; flows | holds '[node["label"] for node in it] == ["Orders"]'
- name: node-red-add-inject
  approve:
  - Deploy
  url: ${NODE_RED_URL:-http://127.0.0.1:18103}/
  goal: Please drag "inject" into the workspace, then double-click "timestamp", put "tick" in Name, click "Done" and click "Deploy".
  setup: '. ../suites/apps/backend.sh; flows -d ''[{"id": "f1", "type": "tab", "label": "Orders"}]''

    '
  verify: . ../suites/apps/backend.sh; flows | holds '[node["name"] for node in it if node["type"] == "inject"] == ["tick"]'
- name: node-red-export
  about: The download goes to --out-dir, which must be $DOWNLOADS.
  url: ${NODE_RED_URL:-http://127.0.0.1:18103}/
  goal: From the ☰ menu select Export, and in the dialog press Download.
  setup: '. ../suites/apps/backend.sh; rm -f "$DOWNLOADS/flows.json"; flows -d ''[{"id": "f1", "type": "tab", "label": "Orders"}, {"id": "n1", "type": "inject", "z": "f1", "name": "tick", "x": 200, "y": 100, "wires":
    [[]]}]''

    '
  verify: grep -q '"tick"' "$DOWNLOADS/flows.json"
