version: 1
about: The tasks of tasks.yaml as literal goals. Serve them with evals/apps/serve. The goals are model-labelled.
secrets: {PASSWORD: APP_PASSWORD}
tasks:
  - name: django-add-group
    url: ${DJANGO_URL:-http://127.0.0.1:18101}/admin/
    goal: >-
      Type admin in Username and {{PASSWORD}} in Password and click Log in. Click Groups, then Add group. Set Name
      to Editors, select "auth | user | Can view user" in Available permissions, click Choose and press Save.
    setup: . ./backend.sh; sql 'delete from auth_group_permissions' 'delete from auth_group'
    verify: >
      . ./backend.sh; test "$(sql 'select g.name, codename from auth_group_permissions
      join auth_group g on g.id = group_id join auth_permission p on p.id = permission_id')" = 'Editors view_user'

  - name: django-add-staff-user
    url: ${DJANGO_URL:-http://127.0.0.1:18101}/admin/
    goal: >-
      Enter admin as Username and {{PASSWORD}} as Password, press Log in, open Users, click Add user, put bob in
      Username, {{PASSWORD}} in Password and {{PASSWORD}} in Password confirmation, click Save, then tick Staff
      status and click Save again
    setup: . ./backend.sh; sql "delete from auth_user where username = 'bob'"
    verify: . ./backend.sh; test "$(sql "select is_staff from auth_user where username = 'bob'")" = 1

  - name: django-bulk-delete
    url: ${DJANGO_URL:-http://127.0.0.1:18101}/admin/
    goal: >-
      Username: admin, Password: {{PASSWORD}}, click Log in. Go to Users, tick the checkbox in the row for bob,
      choose "Delete selected users" as Action, click Go, then click "Yes, I’m sure".
    approve: [Go, "Yes*"]
    setup: >
      . ./backend.sh; sql "insert or ignore into auth_user (username, password, first_name, last_name, email,
      is_superuser, is_staff, is_active, date_joined) values ('bob', '', '', '', '', 0, 0, 1, '2030-01-01 00:00:00')"
    verify: . ./backend.sh; test "$(sql "select username from auth_user where username in ('admin', 'bob')")" = admin

  - name: gitea-create-repository
    url: ${GITEA_URL:-http://127.0.0.1:18102}/
    goal: >-
      Click Sign In, type ada in "Username or Email Address" and {{PASSWORD}} in Password, and press Sign In. Open
      the "Create…" menu and choose New Repository. Set Repository Name to notes, tick Make repository private, pick
      MIT in License, tick Initialize Repository and click Create Repository.
    setup: . ./backend.sh; drop_repository
    verify: . ./backend.sh; gitea /repos/ada/notes | holds 'it["private"]' && gitea /repos/ada/notes/raw/LICENSE | grep -q 'MIT License'

  - name: gitea-open-issue
    url: ${GITEA_URL:-http://127.0.0.1:18102}/
    goal: >-
      Click Sign In, enter ada for Username or Email Address and {{PASSWORD}} for Password, hit Sign In, open
      ada/notes, go to Issues, click New Issue, type "Fix login" in Title, open Assignees and pick ada, then click
      Create Issue
    setup: . ./backend.sh; fresh_repository
    verify: . ./backend.sh; gitea /repos/ada/notes/issues/1 | holds 'it["title"] == "Fix login" and it["assignee"]["login"] == "ada"'

  - name: gitea-add-file
    url: ${GITEA_URL:-http://127.0.0.1:18102}/
    goal: >-
      Click Sign In, fill Username or Email Address with ada and Password with {{PASSWORD}}, click Sign In. Open
      ada/notes, click Add File, then New File. Put todo.txt in "Name your file…", type "buy milk" in the editor and
      press Commit Changes.
    setup: . ./backend.sh; gitea /repos/ada/notes/issues/1 >/dev/null && ! gitea /repos/ada/notes/raw/todo.txt || fresh_repository
    verify: . ./backend.sh; test "$(gitea /repos/ada/notes/raw/todo.txt)" = 'buy milk'

  - name: node-red-rename-flow
    approve: [Deploy]
    url: ${NODE_RED_URL:-http://127.0.0.1:18103}/
    goal: >-
      Double-click the "Flow 1" tab, set Name to Orders, click Done, then click Deploy
    setup: >
      . ./backend.sh; flows -d '[{"id": "f1", "type": "tab", "label": "Flow 1"}]'
    verify: . ./backend.sh; flows | holds '[node["label"] for node in it] == ["Orders"]'

  - name: node-red-add-inject
    approve: [Deploy]
    url: ${NODE_RED_URL:-http://127.0.0.1:18103}/
    goal: >-
      Drag inject from the palette onto the canvas, double-click the new "timestamp" node, type tick in Name, press
      Done and press Deploy.
    setup: >
      . ./backend.sh; flows -d '[{"id": "f1", "type": "tab", "label": "Orders"}]'
    verify: . ./backend.sh; flows | holds '[node["name"] for node in it if node["type"] == "inject"] == ["tick"]'

  - name: node-red-export
    about: The download goes to --out-dir, which must be $DOWNLOADS.
    url: ${NODE_RED_URL:-http://127.0.0.1:18103}/
    goal: >-
      Open the main menu, choose Export, click "current flow" and then Download
    setup: >
      . ./backend.sh; rm -f "$DOWNLOADS/flows.json"; flows -d '[{"id": "f1", "type": "tab", "label": "Orders"},
      {"id": "n1", "type": "inject", "z": "f1", "name": "tick", "x": 200, "y": 100, "wires": [[]]}]'
    verify: grep -q '"tick"' "$DOWNLOADS/flows.json"
