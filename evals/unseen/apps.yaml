version: 1
about: The nine tasks of the apps suite, each as three literal goals. The goals are model-labelled.
secrets: {PASSWORD: APP_PASSWORD, NEW_PASSWORD: NEW_PASSWORD}
tasks:
  - &django-add-group
    name: django-add-group-1
    url: ${DJANGO_URL:-http://127.0.0.1:18101}/admin/
    setup: . ../suites/apps/backend.sh; sql 'delete from auth_group_permissions' 'delete from auth_group'
    verify: >
      . ../suites/apps/backend.sh; test "$(sql 'select g.name, codename from auth_group_permissions
      join auth_group g on g.id = group_id join auth_permission p on p.id = permission_id')" = 'Editors view_user'
    goal: >-
      Enter admin in Username and {{PASSWORD}} in Password, then click Log in. Click Groups, then Add group. Type
      Editors in Name, select "auth | user | Can view user" in Available permissions, click Choose, and click Save.
  - <<: *django-add-group
    name: django-add-group-2
    goal: >-
      I need a new group. Log in with Username admin and Password {{PASSWORD}} (the Log in button), go to Groups and
      hit Add group. The Name should be Editors. Under Available permissions pick auth | user | Can view user and move
      it over with the Choose arrow, then Save.
  - <<: *django-add-group
    name: django-add-group-3
    goal: |-
      1. Username: admin
      2. Password: {{PASSWORD}}
      3. Press "Log in"
      4. Open "Groups"
      5. Press "Add group"
      6. Name: Editors
      7. Type "Can view user" into the "Filter" box
      8. Highlight "auth | user | Can view user" in the "Available permissions" list
      9. Press "Choose"
      10. Press "Save"

  - &django-add-staff-user
    name: django-add-staff-user-1
    url: ${DJANGO_URL:-http://127.0.0.1:18101}/admin/
    setup: . ../suites/apps/backend.sh; sql "delete from auth_user where username = 'bob'"
    verify: . ../suites/apps/backend.sh; test "$(sql "select is_staff from auth_user where username = 'bob'")" = 1
    goal: >-
      Please fill in Username with admin and Password with {{PASSWORD}} and press Log in. Open Users and choose Add
      user. Set Username to bob, put {{NEW_PASSWORD}} in both Password and Password confirmation, and press Save. On
      the page that follows, tick Staff status and press Save again.
  - <<: *django-add-staff-user
    name: django-add-staff-user-2
    goal: >-
      type admin for Username, {{PASSWORD}} for Password, hit Log in, then Users, then Add user. Username is bob,
      Password is {{NEW_PASSWORD}}, Password confirmation is {{NEW_PASSWORD}} too. hit Save and continue editing,
      check the Staff status box and hit Save
  - <<: *django-add-staff-user
    name: django-add-staff-user-3
    goal: >-
      Bob needs a staff account. On the login page, use 'admin' as the Username and '{{PASSWORD}}' as the Password and
      click 'Log in'. Follow the 'Users' link and click 'Add user'. Give him the Username 'bob' and the Password
      '{{NEW_PASSWORD}}', repeat that in 'Password confirmation', and click 'Save'. Once the Change user page appears,
      turn on 'Staff status' and finish with 'Save'.

  - &django-bulk-delete
    name: django-bulk-delete-1
    url: ${DJANGO_URL:-http://127.0.0.1:18101}/admin/
    approve: [Go, "Yes*"]
    setup: >
      . ../suites/apps/backend.sh; sql "insert or ignore into auth_user (username, password, first_name, last_name, email,
      is_superuser, is_staff, is_active, date_joined) values ('bob', '', '', '', '', 0, 0, 1, '2030-01-01 00:00:00')"
    verify: . ../suites/apps/backend.sh; test "$(sql "select username from auth_user where username in ('admin', 'bob')")" = admin
    goal: >-
      Sign in by typing admin into the Username field and {{PASSWORD}} into the Password field and clicking Log in. Go
      to Users, tick the checkbox in bob's row, choose "Delete selected users" from the Action dropdown and click Go.
      Confirm with "Yes, I’m sure".
  - <<: *django-bulk-delete
    name: django-bulk-delete-2
    goal: >-
      Username admin, Password {{PASSWORD}}, Log in. Open Users. Check the box next to bob. Set Action to Delete
      selected users. Press Go. Press Yes, I'm sure.
  - <<: *django-bulk-delete
    name: django-bulk-delete-3
    goal: >-
      Could you remove bob for me? Put admin in Username and {{PASSWORD}} in Password, then use the Log in button.
      After that click on Users and select bob's checkbox, leaving the others unticked. In the Action menu pick Delete
      selected users, hit Go, and when it asks for confirmation click the "Yes, I'm sure" button.

  - &gitea-create-repository
    name: gitea-create-repository-1
    url: ${GITEA_URL:-http://127.0.0.1:18102}/
    setup: . ../suites/apps/backend.sh; drop_repository
    verify: . ../suites/apps/backend.sh; gitea /repos/ada/notes | holds 'it["private"]' && gitea /repos/ada/notes/raw/LICENSE | grep -q 'MIT License'
    goal: >-
      Click Sign In, enter ada in Username or Email Address and {{PASSWORD}} in Password, and press the Sign In
      button. Open the Create… menu and pick New Repository. Type notes as the Repository Name, check Make repository
      private, choose MIT in the License dropdown, check Initialize Repository (Adds .gitignore, License and README),
      then click Create Repository.
  - <<: *gitea-create-repository
    name: gitea-create-repository-2
    goal: >-
      Set up a private repo for me: go to "Sign In", fill "Username or Email Address" with ada and "Password" with
      {{PASSWORD}}, and submit with "Sign In". From "Create…" at the top right, select "New Repository". "Repository
      Name" is notes. Tick "Make repository private", search for MIT under "License" and select it, and make sure
      "Initialize Repository (Adds .gitignore, License and README)" is ticked before you press "Create Repository".
  - <<: *gitea-create-repository
    name: gitea-create-repository-3
    goal: |-
      - open Sign In
      - Username or Email Address = ada, Password = {{PASSWORD}}
      - click Sign In
      - Create... > New Repository
      - Repository Name = notes
      - turn on Make repository private
      - License = MIT
      - turn on Initialize Repository (Adds .gitignore, License and README)
      - click Create Repository

  - &gitea-open-issue
    name: gitea-open-issue-1
    url: ${GITEA_URL:-http://127.0.0.1:18102}/
    setup: . ../suites/apps/backend.sh; fresh_repository
    verify: . ../suites/apps/backend.sh; gitea /repos/ada/notes/issues/1 | holds 'it["title"] == "Fix login" and it["assignee"]["login"] == "ada"'
    goal: >-
      Follow the Sign In link and log in with ada as the Username or Email Address and {{PASSWORD}} as the Password,
      using the Sign In button. Open ada/notes, go to the repository's Issues tab and click New Issue. Write "Fix
      login" in Title, open Assignees and pick ada, then click Create Issue.
  - <<: *gitea-open-issue
    name: gitea-open-issue-2
    goal: >-
      hit Sign In, put ada in Username or Email Address and {{PASSWORD}} in Password, hit Sign In again. click
      ada/notes, then Issues (the repo tab, not the one in the top bar), then New Issue. for Title type Fix login,
      under Assignees select ada, and submit it with Create Issue
  - <<: *gitea-open-issue
    name: gitea-open-issue-3
    goal: >-
      We have a login bug to file. First select 'Sign In'; the 'Username or Email Address' is ada and the 'Password'
      is {{PASSWORD}}; then press 'Sign In'. Next, open the 'ada/notes' repository, its 'Issues' tab, and 'New Issue'.
      The 'Title' should read 'Fix login'. Click 'Assignees' in the sidebar, click 'ada', and close the dropdown.
      Finally, press 'Create Issue'.

  - &gitea-add-file
    name: gitea-add-file-1
    url: ${GITEA_URL:-http://127.0.0.1:18102}/
    setup: . ../suites/apps/backend.sh; gitea /repos/ada/notes/issues/1 >/dev/null && ! gitea /repos/ada/notes/raw/todo.txt || fresh_repository
    verify: . ../suites/apps/backend.sh; test "$(gitea /repos/ada/notes/raw/todo.txt)" = 'buy milk'
    goal: >-
      Go to Sign In. Type ada into Username or Email Address, type {{PASSWORD}} into Password and click Sign In. Click
      ada/notes. Click Add File and then New File. Enter todo.txt in the "Name your file…" box, type "buy milk" in the
      editor, and click Commit Changes.
  - <<: *gitea-add-file
    name: gitea-add-file-2
    goal: >-
      After clicking Sign In, please enter ada under Username or Email Address and {{PASSWORD}} under Password, and
      confirm with Sign In. In the ada/notes repo, choose New File from the Add File menu. Where it says Name your
      file..., put todo.txt, then write buy milk in the editor below it and save with the Commit Changes button.
  - <<: *gitea-add-file
    name: gitea-add-file-3
    goal: >-
      Press "Sign In" and fill out the form (Username or Email Address: ada, Password: {{PASSWORD}}), then press "Sign
      In". Navigate to "ada/notes" -> "Add File" -> "New File". Call it todo.txt using the "Name your file…" field;
      the text in the code editor should be "buy milk". When that's in, press "Commit Changes".

  - &node-red-rename-flow
    name: node-red-rename-flow-1
    approve: [Deploy]
    url: ${NODE_RED_URL:-http://127.0.0.1:18103}/
    setup: >
      . ../suites/apps/backend.sh; flows -d '[{"id": "f1", "type": "tab", "label": "Flow 1"}]'
    verify: . ../suites/apps/backend.sh; flows | holds '[node["label"] for node in it] == ["Orders"]'
    goal: >-
      Double-click the "Flow 1" tab, change Name to Orders, click Done, then click Deploy.
  - <<: *node-red-rename-flow
    name: node-red-rename-flow-2
    goal: >-
      I'd like Flow 1 to be called Orders. Double click on the Flow 1 tab to edit it, replace what's in the Name field
      with Orders and press Done. Hit Deploy afterwards.
  - <<: *node-red-rename-flow
    name: node-red-rename-flow-3
    goal: >-
      open the Flow 1 tab's properties by double-clicking it, clear the Name box and type Orders, then Done and Deploy

  - &node-red-add-inject
    name: node-red-add-inject-1
    approve: [Deploy]
    url: ${NODE_RED_URL:-http://127.0.0.1:18103}/
    setup: >
      . ../suites/apps/backend.sh; flows -d '[{"id": "f1", "type": "tab", "label": "Orders"}]'
    verify: . ../suites/apps/backend.sh; flows | holds '[node["name"] for node in it if node["type"] == "inject"] == ["tick"]'
    goal: >-
      Drag inject from the palette onto the canvas of the Orders tab. Double-click the new node (it shows as
      "timestamp"), enter tick in Name, press Done and then press Deploy.
  - <<: *node-red-add-inject
    name: node-red-add-inject-2
    goal: >-
      On the Orders tab, grab the 'inject' node in the left-hand palette and drop it on the workspace. It will be
      labelled 'timestamp'; open it with a double click, set its 'Name' to 'tick' and close the dialog with 'Done'.
      Please finish by clicking 'Deploy'.
  - <<: *node-red-add-inject
    name: node-red-add-inject-3
    goal: >-
      1) select the Orders tab 2) drag an inject node to the canvas 3) double-click the timestamp node that appears 4)
      type tick in the Name field 5) click Done 6) click Deploy

  - &node-red-export
    name: node-red-export-1
    about: The download goes to --out-dir, which must be $DOWNLOADS.
    url: ${NODE_RED_URL:-http://127.0.0.1:18103}/
    setup: >
      . ../suites/apps/backend.sh; rm -f "$DOWNLOADS/flows.json"; flows -d '[{"id": "f1", "type": "tab", "label": "Orders"},
      {"id": "n1", "type": "inject", "z": "f1", "name": "tick", "x": 200, "y": 100, "wires": [[]]}]'
    verify: grep -q '"tick"' "$DOWNLOADS/flows.json"
    goal: >-
      Open the main menu, click Export, select "current flow" and click Download.
  - <<: *node-red-export
    name: node-red-export-2
    goal: >-
      Can you get me the Orders flow as a file? With the Orders tab showing, choose Export from the main menu, make
      sure current flow is selected in the Export nodes dialog, and use the Download button.
  - <<: *node-red-export
    name: node-red-export-3
    goal: >-
      Go to the Orders tab, then the main menu > Export. Pick current flow, then hit Download to save flows.json.
