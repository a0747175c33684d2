version: 1
about: Nine tasks on Django admin, Gitea and Node-RED. Serve them with evals/apps/serve. The goals are model-labelled.
secrets: {PASSWORD: APP_PASSWORD}
tasks:
  - name: django-add-group
    url: ${DJANGO_URL:-http://127.0.0.1:18101}/admin/
    goal: Log in as admin with password {{PASSWORD}}, then add a group named "Editors" with the permission "auth | user | Can view user"
    setup: . ./backend.sh; sql 'delete from auth_group_permissions' 'delete from auth_group'
    ops:
      - {op: type, name: Username, text: admin}
      - {op: type, name: Password, text: "{{PASSWORD}}"}
      - {op: click, role: button, name: Log in}
      - {op: click, role: link, name: Add, within: Groups}
      - {op: type, name: Name, text: Editors}
      - {op: select, name: Available permissions, value: auth | user | Can view user}
      - {op: click, role: link, name: Choose}
      - {op: click, role: button, name: Save}
    verify: >
      . ./backend.sh; test "$(sql 'select g.name, codename from auth_group_permissions
      join auth_group g on g.id = group_id join auth_permission p on p.id = permission_id')" = 'Editors view_user'

  - name: django-add-staff-user
    url: ${DJANGO_URL:-http://127.0.0.1:18101}/admin/
    goal: Log in as admin with password {{PASSWORD}}, add the user "bob" with password {{NEW_PASSWORD}}, and give him staff status
    secrets: [NEW_PASSWORD]
    setup: . ./backend.sh; sql "delete from auth_user where username = 'bob'"
    ops:
      - {op: type, name: Username, text: admin}
      - {op: type, name: Password, text: "{{PASSWORD}}"}
      - {op: click, role: button, name: Log in}
      - {op: click, role: link, name: Add, within: Users}
      - {op: type, name: Username, text: bob}
      - {op: type, name: Password, text: "{{NEW_PASSWORD}}"}
      - {op: type, name: Password confirmation, text: "{{NEW_PASSWORD}}"}
      - {op: click, role: button, name: Save}
      - {op: toggle, name: Staff status, state: true}
      - {op: click, role: button, name: Save}
    verify: . ./backend.sh; test "$(sql "select is_staff from auth_user where username = 'bob'")" = 1

  - name: django-bulk-delete
    url: ${DJANGO_URL:-http://127.0.0.1:18101}/admin/
    goal: Log in as admin with password {{PASSWORD}}, then delete the user bob with the list's bulk action
    approve: [Go, "Yes*"]
    setup: >
      . ./backend.sh; sql "insert or ignore into auth_user (username, password, first_name, last_name, email,
      is_superuser, is_staff, is_active, date_joined) values ('bob', '', '', '', '', 0, 0, 1, '2030-01-01 00:00:00')"
    ops:
      - {op: type, name: Username, text: admin}
      - {op: type, name: Password, text: "{{PASSWORD}}"}
      - {op: click, role: button, name: Log in}
      - {op: click, role: link, name: Users}
      - {op: toggle, role: checkbox, within: bob, state: true}
      - {op: select, name: Action, value: Delete selected users}
      - {op: click, role: button, name: Go}
      - {op: click, role: button, name: "Yes, I’m sure"}
    verify: . ./backend.sh; test "$(sql "select username from auth_user where username in ('admin', 'bob')")" = admin

  - name: gitea-create-repository
    url: ${GITEA_URL:-http://127.0.0.1:18102}/user/login
    goal: Sign in as ada with password {{PASSWORD}}, then create a private, initialised repository "notes" with the MIT license
    setup: . ./backend.sh; drop_repository
    ops:
      - {op: type, name: Username or Email Address, text: ada}
      - {op: type, name: Password, text: "{{PASSWORD}}"}
      - {op: click, role: button, name: Sign In}
      - {op: click, name: Create…}
      - {op: click, role: menuitem, name: New Repository}
      - {op: type, name: Repository Name, text: notes}
      - {op: toggle, name: Make repository private, state: true}
      - {op: select, name: License, value: MIT}
      - {op: toggle, name: "Initialize Repository (Adds .gitignore, License and README)", state: true}
      - {op: click, role: button, name: Create Repository}
    verify: . ./backend.sh; gitea /repos/ada/notes | holds 'it["private"]' && gitea /repos/ada/notes/raw/LICENSE | grep -q 'MIT License'

  - name: gitea-open-issue
    url: ${GITEA_URL:-http://127.0.0.1:18102}/user/login?redirect_to=/ada/notes
    goal: Sign in as ada with password {{PASSWORD}}, then open the issue "Fix login" and assign it to ada
    setup: . ./backend.sh; fresh_repository
    ops:
      - {op: type, name: Username or Email Address, text: ada}
      - {op: type, name: Password, text: "{{PASSWORD}}"}
      - {op: click, role: button, name: Sign In}
      - {op: click, role: link, name: Issues, within: Wiki}
      - {op: click, role: link, name: New Issue}
      - {op: type, name: Title, text: Fix login}
      - {op: click, name: Assignees}
      - {op: click, role: link, name: ada, within: Assignees}
      - {op: click, role: textbox, name: Title}
      - {op: click, role: button, name: Create Issue}
    verify: . ./backend.sh; gitea /repos/ada/notes/issues/1 | holds 'it["title"] == "Fix login" and it["assignee"]["login"] == "ada"'

  - name: gitea-add-file
    url: ${GITEA_URL:-http://127.0.0.1:18102}/user/login?redirect_to=/ada/notes
    goal: Sign in as ada with password {{PASSWORD}}, then add a new file "todo.txt" that holds "buy milk"
    setup: . ./backend.sh; gitea /repos/ada/notes/issues/1 >/dev/null && ! gitea /repos/ada/notes/raw/todo.txt || fresh_repository
    ops:
      - {op: type, name: Username or Email Address, text: ada}
      - {op: type, name: Password, text: "{{PASSWORD}}"}
      - {op: click, role: button, name: Sign In}
      - {op: click, name: Add File}
      - {op: click, role: menuitem, name: New File}
      - {op: type, name: Name your file…, text: todo.txt}
      - {op: type, name: Editor content, text: buy milk}
      - {op: click, role: button, name: Commit Changes}
    verify: . ./backend.sh; test "$(gitea /repos/ada/notes/raw/todo.txt)" = 'buy milk'

  - name: node-red-rename-flow
    approve: [Deploy]
    url: ${NODE_RED_URL:-http://127.0.0.1:18103}/
    goal: Rename the flow "Flow 1" to "Orders" by double-clicking its tab, and deploy
    setup: >
      . ./backend.sh; flows -d '[{"id": "f1", "type": "tab", "label": "Flow 1"}]'
    ops:
      - {op: dblclick, role: link, name: Flow 1}
      - {op: type, name: Name, text: Orders}
      - {op: click, role: button, name: Done}
      - {op: click, role: link, name: Deploy}
    verify: . ./backend.sh; flows | holds '[node["label"] for node in it] == ["Orders"]'

  - name: node-red-add-inject
    approve: [Deploy]
    url: ${NODE_RED_URL:-http://127.0.0.1:18103}/
    goal: Drag an inject node onto the canvas, name it "tick", and deploy
    setup: >
      . ./backend.sh; flows -d '[{"id": "f1", "type": "tab", "label": "Orders"}]'
    ops:
      - {op: drag, name: inject, to: {role: pane, name: red ui workspace chart}}
      - {op: dblclick, name: timestamp}
      - {op: type, name: Name, text: tick}
      - {op: click, role: button, name: Done}
      - {op: click, role: link, name: Deploy}
    verify: . ./backend.sh; flows | holds '[node["name"] for node in it if node["type"] == "inject"] == ["tick"]'

  - name: node-red-export
    about: The download goes to --out-dir, which must be $DOWNLOADS.
    url: ${NODE_RED_URL:-http://127.0.0.1:18103}/
    goal: Export the current flow from the main menu, as a download
    setup: >
      . ./backend.sh; rm -f "$DOWNLOADS/flows.json"; flows -d '[{"id": "f1", "type": "tab", "label": "Orders"},
      {"id": "n1", "type": "inject", "z": "f1", "name": "tick", "x": 200, "y": 100, "wires": [[]]}]'
    ops:
      - {op: click, role: link, name: bars}
      - {op: click, role: link, name: Export ctrl-e}
      - {op: click, role: button, name: Download}
    verify: grep -q '"tick"' "$DOWNLOADS/flows.json"
