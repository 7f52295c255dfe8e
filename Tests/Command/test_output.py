"""What the command prints for people, and where it keeps its files."""

import os
import pty
import re
import select
import subprocess

import pytest
from harness.command import PROGRAM
from harness.servers import serving


def test_accounts_marks_the_current_one(lanyard, client):
    assert lanyard.json("accounts") == [] and "No one" in lanyard("accounts").stderr
    lanyard("login", *client)
    lanyard.using(LOGIN_USER="jr")("login")
    lines = lanyard("accounts").stdout.splitlines()
    assert [(line[0], line.split()[-1]) for line in lines] == [(" ", "user-jd"), ("*", "user-jr")]


@pytest.mark.parametrize(("state", "folder"), [("{}/state", "state"), ("relative", ".local/state")])
def test_the_usual_home_follows_xdg(lanyard, client, tmp_path, state, folder):
    usual = lanyard.using(LANYARD_HOME="", XDG_STATE_HOME=state.format(tmp_path))
    usual("login", *client)
    assert usual.token() and (tmp_path / folder / "lanyard/profiles/default/settings.json").exists()


@pytest.mark.parametrize("arguments", [["manual"], *(["completions", shell] for shell in ["bash", "zsh", "fish"])])
def test_the_references_have_every_option_of_the_help(lanyard, arguments):
    reference = lanyard(*arguments).stdout.replace("\\-", "-")
    options = set(re.findall(r"^ +(?:-\w, )?--([a-z-]+)", lanyard("login", "--help").stdout, re.MULTILINE))
    assert len(options) > 20 and [name for name in options if name not in reference] == []


def test_a_terminal_gets_a_progress_bar(signed_in, tmp_path):
    ours, theirs = pty.openpty()

    def drip(exchange):
        """Quick transfers get no bar, so this one lasts until there is one."""
        left = 2_500_000
        exchange.send_response(200)
        exchange.send_header("Content-Length", str(left))
        exchange.end_headers()
        while left and not select.select([ours], [], [], 0.02)[0]:
            left -= exchange.wfile.write(bytes(1000))
        exchange.wfile.write(bytes(left))

    with serving(drip) as origin:
        command = [PROGRAM, "request", origin, "-o", tmp_path / "file"]
        subprocess.run(command, env=signed_in.environment, stderr=theirs, check=True)
    os.close(theirs)
    assert re.search(r"Receiving \[[# ]+\] \d+%  .* of 2.5 MB", os.read(ours, 4096).decode())


@pytest.mark.parametrize("arguments", [["token"], ["request", "{}/api/me"]])
def test_output_that_cannot_be_written_is_not_a_network_fault(signed_in, issuer, arguments):
    with open("/dev/full", "w") as full:
        command = [PROGRAM, *(word.format(issuer) for word in arguments)]
        result = subprocess.run(command, env=signed_in.environment, stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 1 and "Standard output cannot be written" in result.stderr


def test_a_download_to_a_pipe_does_not_replace_it(signed_in, issuer):
    assert "user-jd" in signed_in("request", f"{issuer}/api/me", "-o", "/dev/stdout").stdout


def test_a_home_that_is_a_file_is_named(lanyard, client):
    lanyard.home.write_text("")
    assert str(lanyard.home) in lanyard("login", *client, status=4).stderr


def test_doctor_takes_a_login_line_as_it_is(lanyard, client):
    assert lanyard.json("doctor", *client, "--timeout", "5", "--no-browser")["ok"]


def test_doctor_reports_an_api_with_no_metadata(lanyard):
    with serving(lambda exchange: exchange.reply(404)) as origin:
        (finding,) = lanyard.json("doctor", "--api", origin, status=1)["findings"]
    assert (finding["status"], finding["code"]) == ("problem", "discovery_failed")
