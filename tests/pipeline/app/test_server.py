import json
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from pipeline.corrections_file import read_decisions
from tests.tasks.command import entitydb, rows


def call(address, topic="", request=None, **headers):
    parts = urlsplit(address)
    connection = HTTPConnection(parts.netloc)
    connection.request(
        "POST" if topic else "GET", parts.path + topic, json.dumps(request or {}) if topic else None, headers
    )
    response = connection.getresponse()
    body = response.read().decode()
    connection.close()
    return response.status, body


def wait_until_applied(address):
    for _ in range(600):
        status = json.loads(call(address, "status")[1])
        if status["applied"] == status["asked"]:
            return status
        time.sleep(0.1)
    raise TimeoutError


def test_only_the_whole_address_from_its_own_page_is_answered(address):
    assert address.startswith("http://127.0.0.1:")
    assert call(address)[0] == call(address, "corpus")[0] == 200
    root = address.rsplit("/", 2)[0]
    refused = [
        call(f"{root}/guess/", "corpus"),
        call(address, Host="example.org"),
        call(address, "corpus", Origin="http://example.org"),
        call(address, "corpus", Origin="null"),
    ]
    assert [status for status, _ in refused] == [403] * 4
    assert call(f"{root}/")[0] == 404


@pytest.mark.parametrize(
    "request_",
    [
        {"action": "join", "row": 1, "other": 9999},
        {"action": "rename", "row": 1, "name": " "},
        {"action": "move", "selection": {}, "to": 1},
        {"action": "add", "text": "Nobody Here", "documents": ["d1"], "to": 1},
    ],
)
def test_a_decision_that_cannot_hold_is_refused_and_not_saved(address, town, request_):
    assert call(address, "decide", request_)[0] == 409
    assert read_decisions(town) == []


def test_decisions_from_two_servers_all_outlive_a_kill(start, folder):
    servers = [start(folder), start(folder)]
    with ThreadPoolExecutor(4) as pool:
        answers = list(
            pool.map(
                lambda row: call(
                    servers[row % 2][1], "decide", {"action": "rename", "row": row, "name": f"Number {row}"}
                ),
                range(10, 18),
            )
        )
    for process, _ in servers:
        process.kill()
        process.wait()
    assert {status for status, _ in answers} == {200}
    assert wait_until_applied(start(folder)[1])["error"] is None
    assert {row["name"] for row in rows(folder / "entities.csv")} >= {f"Number {row}" for row in range(10, 18)}


def test_a_line_written_by_hand_is_applied_and_an_edited_result_is_kept(start, folder):
    _, address = start(folder)
    wait_until_applied(address)
    (folder / "aliases.csv").write_text("my notes")
    (folder / "decisions.csv").write_text("action,name,other\nrename,Orla Vennick,The Mayor\n")
    assert "edited-results" in wait_until_applied(address)["changes"][-1]
    assert rows(folder / "entities.csv")[0]["name"] == "The Mayor"


def test_stored_answers_are_those_of_the_database_as_it_is(start, folder):
    def answers(address):
        return [json.loads(call(address, topic)[1]) for topic in ("aliases", "review", "leaders")]

    _, address = start(folder)
    before = answers(address)
    call(address, "decide", {"action": "join", "row": 1, "other": 2})
    wait_until_applied(address)
    after = answers(address)
    assert after[0] != before[0] and answers(start(folder)[1]) == after
    (shelf,) = folder.glob(".entitydb-cache/stages/Answers/*")
    for path in [shelf / topic for topic in ("aliases", "leaders")]:
        assert path.exists()
        path.write_bytes(b"damaged")
    assert answers(start(folder)[1]) == after


def test_ctrl_c_waits_for_the_last_decision(start, folder):
    process, address = start(folder)
    assert call(address, "decide", {"action": "rename", "row": 1, "name": "The Mayor"})[0] == 200
    process.send_signal(signal.SIGINT)
    assert process.wait() == 0
    assert rows(folder / "entities.csv")[0]["name"] == "The Mayor"


def test_a_port_in_use_or_a_folder_without_a_table_gets_a_message(address, town, tmp_path):
    assert "--port" in entitydb("open", town, "--port", urlsplit(address).port, "--no-browser").message
    assert "no table" in entitydb("open", tmp_path, "--no-browser").message
