"""Sends forms that real applications refuse, and forms that they take, with no checks given.

A refusal must end `refused` with the site's own words, and a save must end done and be in the application's database.
"""
import collections
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from types import SimpleNamespace

import servers

JEV = os.environ.get("JEV", "./jev")
tally: collections.Counter[tuple[str, bool]] = collections.Counter()


class Visit:
    """One application in one language. A name is written as "English|German"."""

    def __init__(self, app: SimpleNamespace, title: str, language: str) -> None:
        self.app, self.title, self.language = app, f"{title} ({language})", language

    def local(self, name: str) -> str:
        return name.split("|")[-1 if self.language == "de" else 0]

    def act(self, path: str, ops: list[dict]) -> dict:
        ops = [{key: self.local(value) if key == "name" else value for key, value in op.items()} for op in ops]
        command = [JEV, "act", "--json", "--session", "receipts", "--url", self.app.url + path, "--ops", json.dumps(ops)]
        command += ["--secret", "pw=APP_PASSWORD", "--file", self.app.folder, "--approve", "*"]
        environment = {**os.environ, "APP_PASSWORD": servers.PASSWORD}
        return json.loads(subprocess.run(command, capture_output=True, env=environment, check=False).stdout)

    def note(self, kind: str, what: str, holds: bool, result: dict) -> None:
        tally[kind, holds] += 1
        ending = result.get("error", {}).get("message") or result.get("proof")
        print("ok  " if holds else "FAIL", self.title, kind, f"{what}: {ending}"[:260], flush=True)

    def saves(self, what: str, path: str, ops: list[dict], stored: Callable[[], object] = lambda: True) -> None:
        result = self.act(path, ops)
        self.note("save", what, result["status"] == "done" and bool(stored()), result)

    def refuses(self, what: str, path: str, ops: list[dict], words: str) -> None:
        result = self.act(path, ops)
        error = result.get("error", {})
        self.note("refusal", what, error.get("code") == "refused" and self.local(words) in error["message"], result)


def enter(name: str, text: str, **more: object) -> dict:
    return {"op": "type", "name": name, "text": text, **more}


def click(name: str, **more: object) -> dict:
    return {"op": "click", "name": name, **more}


def django(v: Visit) -> None:
    user, password, save = "Username|Benutzername", "Password|Passwort", click("Save|Sichern")
    v.refuses("wrong password", "/admin/", [enter(user, "admin"), enter(password, "wrong-one", submit=True)], "correct username|Staff-Account")
    v.saves("sign in", "/admin/", [enter(user, "admin"), enter(password, "{{pw}}", submit=True)])

    def add(name: str, first: str, second: str) -> list[dict]:
        return [enter(user, name), enter(password, first), enter("Password confirmation|Passwort bestätigen", second), save]

    good, form = "fresh-Pass-77", "/admin/auth/user/add/"
    v.saves("add a user", form, add("bob", good, good), lambda: v.app.sql("select 1 from auth_user where username = 'bob'"))
    v.refuses("duplicate user", form, add("bob", good, good), "already exists|bereits vergeben")
    v.refuses("invalid name", form, add("b o b", good, good), "valid username|gültigen Benutzernamen")
    v.refuses("passwords differ", form, add("cy", good, good + "x"), "match|nicht identisch")
    email, page = "Email address|E-Mail-Adresse", "/admin/auth/user/2/change/"
    v.refuses("invalid address", page, [enter(email, "bob@"), save], "valid email|gültige E-Mail")
    v.saves("change a user", page, [enter(email, "error@example.test"), save], lambda: v.app.sql("select 1 from auth_user where email like 'error@%'"))
    v.saves("add a group", "/admin/auth/group/add/", [enter("Name", "Failed imports"), save], lambda: v.app.sql("select 1 from auth_group"))
    v.refuses("duplicate group", "/admin/auth/group/add/", [enter("Name", "Failed imports"), save], "already exists|existiert bereits")
    v.saves("search", "/admin/auth/user/", [{"op": "type", "role": "textbox", "text": "nobody", "submit": True}])
    v.saves("delete a user", "/admin/auth/user/2/delete/", [click("Yes, I’m sure|Ja, ich bin sicher")], lambda: not v.app.sql("select 1 from auth_user where id = 2"))
    v.saves("sign out", "/admin/", [click("Log out|Abmelden")])


def gitea(v: Visit) -> None:
    def sign_in(password: str) -> list[dict]:
        return [enter("Username or Email Address|E-Mail-Adresse oder Benutzername", "ada"), enter("Password|Passwort", password, submit=True)]

    def create(name: str) -> list[dict]:
        return [enter("Repository Name|Repository-Name", name), click("Create Repository|Repository erstellen")]

    v.refuses("wrong password", "/user/login", sign_in("wrong-one"), "incorrect|falsch")
    v.saves("sign in", "/user/login", sign_in("{{pw}}"))
    v.saves("create a repository", "/repo/create", create("notes"), lambda: v.app.sql("select 1 from repository"))
    v.refuses("duplicate repository", "/repo/create", create("notes"), "already used|schon verwendet")
    issue = [enter("Title|Titel", "Error: login failed"), click("Create Issue|Issue erstellen")]
    v.saves("open an issue", "/ada/notes/issues/new", issue, lambda: v.app.sql("select 1 from issue"))
    v.saves("close it", "/ada/notes/issues/1", [click("Close Issue|Issue schließen")], lambda: v.app.sql("select 1 from issue where is_closed"))
    profile = click("Update Profile|Profil aktualisieren")
    v.saves("change the profile", "/user/settings", [enter("Full Name|Vollständiger Name", "Ada L"), profile], lambda: v.app.sql("select 1 from user where full_name = 'Ada L'"))
    v.refuses("invalid website", "/user/settings", [enter("Website|Webseite", "ftp://x"), profile], "URL")
    settings = [enter("Description|Beschreibung", "Kiln notes"), {"op": "type", "name": "Website|Webseite", "text": "https://example.test", "submit": True}]
    v.saves("change settings", "/ada/notes/settings", settings, lambda: v.app.sql("select 1 from repository where description = 'Kiln notes'"))
    v.saves("open a dialog", "/ada/notes/settings", [click("Transfer Ownership|Besitz übertragen")])
    collaborator = [{"op": "type", "role": "textbox", "text": "nobody"}, click("Add Collaborator|Mitarbeiter hinzufügen")]
    v.refuses("unknown collaborator", "/ada/notes/settings/collaboration", collaborator, "not exist|nicht vorhanden")
    v.saves("sign out", "/", [click("Profile and Settings…|Profil und Einstellungen…"), click("Sign Out|Abmelden")])


def mediawiki(v: Visit) -> None:
    def sign_in(password: str) -> list[dict]:
        return [enter("Username|Benutzername", "Ada"), enter("Password|Passwort", password, submit=True)]

    def move(title: str) -> list[dict]:
        return [enter("wp New Title Main", title), click("Move page|Seite verschieben")]

    def has(title: str) -> Callable[[], object]:
        return lambda: v.app.sql(f"select 1 from page where page_title = '{title}'")

    page = "/index.php?title="
    v.refuses("wrong password", page + "Special:UserLogin", sign_in("wrong-one"), "Incorrect|ist falsch")
    v.saves("sign in", page + "Special:UserLogin", sign_in("{{pw}}"))
    text = enter("Wikitext source editor|Wikitext-Editor", "The kiln failed. Error 5.")
    v.saves("preview", page + "Kiln&action=edit", [text, click("Show preview|Vorschau zeigen")])
    v.saves("create a page", page + "Kiln&action=edit", [text, click("Save page|Seite speichern")], has("Kiln"))
    v.refuses("move onto a page", page + "Special:MovePage/Draft01", move("Draft02"), "already exists|existiert bereits")
    v.refuses("invalid title", page + "Special:MovePage/Draft01", move("a[b"), "invalid|ungültig")
    v.saves("move a page", page + "Special:MovePage/Draft01", move("Final"), has("Final"))


def fossil(v: Visit) -> None:
    def add(login: str) -> list[dict]:
        return [enter("Login", login), click("Apply Changes")]

    v.refuses("wrong password", "/login", [enter("User ID", "ada"), enter("Password", "wrong-one", submit=True)], "unknown user")
    v.saves("sign in", "/login", [enter("User ID", "ada"), enter("Password", "{{pw}}", submit=True)])
    v.refuses("duplicate user", "/setup_uedit", add("ada"), "already used")
    v.saves("add a user", "/setup_uedit", add("bob"), lambda: v.app.sql("select 1 from user where login = 'bob'"))
    ticket = [enter("Enter a one-line summary of the ticket", "Login fails"), click("Preview"), click("Submit")]
    v.saves("file a ticket", "/tktnew", ticket, lambda: v.app.sql("select 1 from ticket"))


def transmission(v: Visit) -> None:
    def add(name: str) -> list[dict]:
        return [click("Open Torrent"), {"op": "upload", "role": "file", "paths": [f"{v.app.folder}/{name}"]}, click("Upload")]

    def listed() -> bool:
        return b"alpha" in subprocess.run(["transmission-remote", f"127.0.0.1:{v.app.port}", "-l"], capture_output=True, check=True).stdout

    v.saves("add a torrent", "/transmission/web/", add("alpha.torrent"), listed)
    v.refuses("add a text file", "/transmission/web/", add("bad.torrent"), "invalid or corrupt")


def main() -> int:
    visits = [(f, language) for f in (django, gitea, mediawiki) for language in ("en", "de")] + [(fossil, ""), (transmission, "")]
    with tempfile.TemporaryDirectory() as home:
        os.environ["JEV_HOME"] = home
        for visit, language in visits:
            if sys.argv[1:] and visit.__name__ not in sys.argv and visit.__name__ + "-" + language not in sys.argv:
                continue
            with getattr(servers, visit.__name__)(*[language] * bool(language)) as app:
                try:
                    visit(Visit(app, visit.__name__, language or "en"))
                finally:
                    subprocess.run([JEV, "session", "close", "receipts"], capture_output=True, check=False)
    for kind in ("refusal", "save"):
        print(f"{kind}s judged rightly: {tally[kind, True]} of {tally[kind, True] + tally[kind, False]}")
    return int(bool(tally["refusal", False] + tally["save", False]))


if __name__ == "__main__":
    sys.exit(main())
