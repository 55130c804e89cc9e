"""The page, in a real Chromium."""

import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

SCRIPT = "<img src=x onerror=window.hacked=1><script>window.hacked=1</script>"
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        if os.environ.get("CI"):
            pytest.fail("chromium is missing")
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, server):
    """It fails its test if it throws, or asks for anything from another host."""
    faults = []
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.url.startswith(server) or faults.append(request.url))
        page.goto(server)
        expect(page.get_by_label("Platform")).to_have_value("x")
        yield page
    assert faults == []


def drop(page, name, text):
    script = (
        "([name, text]) => { const moved = new DataTransfer(); moved.items.add(new File([text], name)); return moved }"
    )
    page.dispatch_event("#drop", "drop", {"dataTransfer": page.evaluate_handle(script, [name, text])})


def settled(page, section):
    expect(page.locator(section)).to_have_attribute("aria-busy", "false")
    return page.locator(f"{section} .text").all_inner_texts()


def test_the_examples_by_keyboard_alone(page):
    for _ in range(3):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#bios .results > li")).to_have_count(5)
    bios, headlines = settled(page, "#bios"), settled(page, "#headlines")
    assert "beekeeping" in bios[0].lower() and headlines[0].startswith("Hive Notes: ")
    expect(page.locator("#bios .tools").first).to_contain_text(f"{len(bios[0])} of 160")
    expect(page.locator("#headlines .text mark.habit").first).to_have_text("Hive Notes:")
    expect(page.locator("#headlines .text mark.buzzword").first).to_have_text(re.compile("Winter|Bees"))

    page.keyboard.press("Tab")
    expect(page.get_by_role("checkbox", name="beekeeping")).to_be_focused()
    page.keyboard.press("Space")
    others = settled(page, "#bios")
    assert others and not re.search("bee", " ".join(others).lower())
    expect(page.get_by_role("checkbox", name="beekeeping")).to_be_focused()
    page.get_by_role("button", name="Copy").first.press("Enter")
    assert page.evaluate("navigator.clipboard.readText()") == others[0]

    page.get_by_label("Platform").select_option("mastodon")
    expect(page.locator("#bios .tools").first).to_contain_text("of 500")
    page.get_by_role("button", name="Open the report").press("Enter")
    expect(page.frame_locator("iframe").get_by_text("series: Hive Notes:")).to_be_visible()


def test_markup_in_posts_stays_text_and_private_rows_are_left_out(page, examples):
    texts = [
        row.partition(",2026-")[2][6:].rpartition(",")[0].strip('"')
        for row in (examples / "posts.csv").read_text().splitlines()[1:]
    ]
    rows = [f'{SCRIPT},"{text} {SCRIPT}",Bees {number} {SCRIPT},{number},public' for number, text in enumerate(texts)]
    drop(
        page,
        f"{SCRIPT[:35]}.csv",
        "\n".join(["author,text,title,likes,visibility", *rows, f"{SCRIPT},A secret,,99,private"]),
    )
    expect(page.locator("#reading")).to_contain_text(f"{SCRIPT[:35]}.csv: read {len(texts)} posts, and left out 1 ")
    expect(page.locator("#bios .name").first).to_contain_text(SCRIPT)
    page.get_by_label("Your draft").fill(f"My bees swarmed in May. {SCRIPT}")
    page.get_by_role("button", name="Suggest headlines").click()
    expect(page.locator("#headlines details").first).to_contain_text(SCRIPT)
    page.get_by_role("button", name="Open the report").click()
    report = page.frame_locator("iframe")
    expect(report.get_by_role("heading", name=SCRIPT)).to_be_visible()
    assert report.locator("img, script").count() == page.locator("main img, main script").count() == 0
    assert page.evaluate("window.hacked") is None
    assert "secret" not in page.content()


def test_each_doubt_and_failure_says_what_to_do(page):
    status = page.locator("#posts .status")
    drop(page, "posts.csv", "author,time,text\nann,01/02/2026,Bees\nbob,03/04/2026,Boats\n")
    expect(status).to_contain_text("Choose below which comes first")
    page.get_by_label("Dates such as").select_option("day-first")
    expect(status).to_contain_text("several authors")
    page.get_by_label("Whose posts?").select_option("bob")
    expect(page.locator("#bios .status")).to_contain_text("Add more posts")
    page.get_by_role("button", name="Suggest headlines").click()
    expect(page.locator("#headlines .status")).to_contain_text("The draft is empty")
    page.route("**/v1/**", lambda route: route.abort())
    page.get_by_role("button", name="Suggest headlines").click()
    expect(page.locator("#headlines .status")).to_contain_text("still running")


def test_it_asks_for_a_token_and_waits_out_a_busy_server(page):
    statuses, tokens = [401, 503], []

    def answer(route):
        tokens.append(route.request.headers.get("authorization"))
        if statuses:
            route.fulfill(status=statuses.pop(0), headers={"retry-after": "0"})
        else:
            route.continue_()

    page.route("**/v1/headlines", answer)
    page.get_by_label("Your draft").fill("My bees swarmed in May, and I caught them in a box.")
    page.get_by_role("button", name="Suggest headlines").click()
    expect(page.locator("#headlines .status")).to_have_text("Writing headlines…")
    page.get_by_label("needs its token").fill("the-token")
    page.keyboard.press("Enter")
    assert settled(page, "#headlines")
    assert tokens == [None, "Bearer the-token", "Bearer the-token"]


def test_it_fits_a_phone_and_follows_dark_mode(page):
    page.set_viewport_size({"width": 340, "height": 700})
    page.get_by_role("button", name="Try the examples").click()
    expect(page.locator("#headlines .results > li")).to_have_count(5)
    assert page.evaluate("document.documentElement.scrollWidth") <= 340

    def brightness():
        return int(re.search(r"\d+", page.evaluate("getComputedStyle(document.body).backgroundColor"))[0])

    light = brightness()
    page.emulate_media(color_scheme="dark")
    assert brightness() < 50 < 200 < light
