"""Runs the flows beside this file on real applications, and judges each outside the browser."""
import csv
import os
import subprocess
import sys
import tempfile

import servers

JEV = os.environ.get("JEV", "./jev")


def run(flow: str, *flags: str) -> None:
    command = [JEV, "macro", "run", str(servers.HERE / flow), "--secret", "password=APP_PASSWORD", *flags]
    ended = subprocess.run(command, env={**os.environ, "APP_PASSWORD": servers.PASSWORD}, capture_output=True, text=True, check=False)
    print(flow, ended.stdout.strip().splitlines()[-2:], flush=True)
    if ended.returncode:
        sys.exit(ended.stderr[-2000:])


def expect(what: str, got: object, wanted: object) -> None:
    if got != wanted:
        sys.exit(f"{what}: got {got!r:.400}, wanted {wanted!r:.400}")
    print("ok  ", what)


def add_users(app: object, count: int) -> None:
    """Every fiftieth is a contractor, and the one after each has that word in a longer name."""
    app.sql(f"""
        with recursive n(i) as (select 1 union all select i + 1 from n where i < {count})
        insert into auth_user(password, is_superuser, username, first_name, last_name, email, is_staff, is_active, date_joined)
        select '!', 0, printf('user%03d', i), '', case i % 50 when 0 then 'Contractor' when 1 then 'Former Contractor' else 'Clerk' end,
            printf('u%d@example.test', i), 0, 1, '2026-01-01 00:00:00' from n""")


def on_django(home: str) -> None:
    with servers.django("en") as app:
        add_users(app, 260)
        run("deactivate.yaml", "--param", f"site={app.url}")
        inactive = [name for (name,) in app.sql("select username from auth_user where not is_active order by 1")]
        expect("the contractors of three pages, and nobody else, are inactive", inactive, [f"user{i:03}" for i in range(50, 251, 50)])

        app.sql("delete from auth_user where username != 'admin'")
        add_users(app, 499)
        run("collect.yaml", "--param", f"site={app.url}", "--records", f"{home}/users.csv")
        with open(f"{home}/users.csv", encoding="utf-8-sig") as file:
            collected = [(row["login"], row["email"]) for row in csv.DictReader(file)]
        expect("the CSV holds the 500 users", collected, app.sql("select username, email from auth_user order by 1"))


def on_gitea() -> None:
    with servers.gitea("en") as app:
        servers.gitea_api(app, "/user/repos", {"name": "notes"})
        for title in ("Tracker", "Older"):
            servers.gitea_api(app, "/repos/ada/notes/issues", {"title": title})
        run("report.yaml", "--param", f"site={app.url}", "--param", "title=Kiln is cold")
        expect("the issue is filed", servers.gitea_api(app, "/repos/ada/notes/issues/3")["title"], "Kiln is cold")
        comments = [comment["body"] for comment in servers.gitea_api(app, "/repos/ada/notes/issues/1/comments")]
        expect("its number is noted on another", comments, ["See #3"])


with tempfile.TemporaryDirectory() as scratch:
    os.environ["JEV_HOME"] = scratch
    on_django(scratch)
    on_gitea()
