"""The page in Chromium, against `sewir serve` with a key."""

import json
import os
import shutil
import subprocess
import sys

import pytest

KEY = "a key for the tests of the review page"
FLAGS = "disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync"
LETTER = ["ወ/ሮ አልማዝ ከበደ ከአቶ ታደሰ በቀለ ጋር ተገናኙ።", "ለአልማዝ ደብዳቤ ተላከ። ውሻው ጮኸ። ለውሻው ምግብ ተሰጠ።"]
MARKUP = "<img src=x onerror=alert(1)>"

pytest.importorskip("playwright")
if os.environ.get("CI") != "true" and not shutil.which("chromium"):
    pytest.skip("Chromium is not installed", allow_module_level=True)

from playwright.sync_api import expect, sync_playwright  # noqa: E402

pytestmark = pytest.mark.heavy

expect.set_options(timeout=120_000)


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    settings = {"SEWIR_API_KEY": KEY, "SEWIR_DATA": str(tmp_path_factory.mktemp("data")), "SEWIR_JOB_PROCESSES": "1"}
    command = [sys.executable, "-m", "sewir", "serve", "--port", "0"]
    with subprocess.Popen(command, env=os.environ | settings, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield next(line for line in server.stderr if line.startswith("Serving")).split()[2]
        finally:
            server.terminate()
            server.communicate(timeout=120)


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium")
    assert path, "Chromium is not installed"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[f"--{flag}" for flag in FLAGS.split()])


@pytest.fixture
def page(browser, address):
    """Signed in. A script's error, a dialog or a breach of the content security policy fails the test."""
    page, faults = browser.new_page(locale="en", viewport={"width": 1280, "height": 800}), []
    page.set_default_timeout(120_000)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
    page.goto(address)
    page.get_by_label("Your key").fill(KEY)
    page.keyboard.press("Enter")
    expect(page.locator("#start")).to_be_visible()
    yield page
    page.close()
    assert not faults


def _upload(page, name, data):
    page.get_by_label("What stands in its place").select_option("numbered")
    page.locator("#files").set_input_files({"name": name, "mimeType": "application/octet-stream", "buffer": data})
    expect(page.locator("#review")).to_be_visible()


def _paste(page, text):
    page.get_by_label("What stands in its place").select_option("numbered")
    page.get_by_label("Or paste a text").fill(text)
    page.get_by_role("button", name="Review this text").click()
    expect(page.locator("#review")).to_be_visible()


def _downloaded(page, control="#download"):
    with page.expect_download() as download:
        page.locator(control).press("Enter")
    return download.value.suggested_filename, download.value.path().read_bytes()


def _tab_to(page, selector):
    for _ in range(60):
        page.keyboard.press("Tab")
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
    raise AssertionError(f"the keyboard does not reach {selector}")


def test_an_amharic_docx_from_upload_through_corrections_and_a_reload_to_download(page, reviewer):
    _upload(page, "አልማዝ ከበደ.docx", reviewer.docx(*LETTER))
    page.get_by_role("group", name="ታደሰ በቀለ").get_by_role("button", name="Keep").click()
    expect(page.locator(".result").first).to_have_text("ወ/ሮ ግለሰብ-1 ከአቶ ታደሰ በቀለ ጋር ተገናኙ።")
    page.get_by_label("A word that was missed").fill("ውሻው")
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(page.locator(".result").nth(1)).to_have_text("ለግለሰብ-1 ደብዳቤ ተላከ። ግለሰብ-2 ጮኸ። ለግለሰብ-2 ምግብ ተሰጠ።")
    page.get_by_role("button", name="አማርኛ").click()
    expect(page.locator("#download")).to_have_text("አውርድ")
    page.reload()
    expect(page.locator("#download")).to_have_text("አውርድ")
    expect(page.locator("#review")).to_be_visible()
    shown = page.locator(".result").all_text_contents()
    name, data = _downloaded(page)
    assert (name, reviewer.docx_text(data).split("\n")) == ("ግለሰብ-1.docx", shown[:2]) and "ውሻው" not in shown[1]
    page.locator("#more summary").click()
    assert b"reviewer" in _downloaded(page, "#report")[1]


def test_a_pdf_from_upload_through_boxes_to_download(page, reviewer):
    lines = ["The witness Mrs Almaz Kebede signed.", "The safe opens with marmalade.", "That is all."]
    _upload(page, "statement.pdf", reviewer.pdf(lines))
    result = page.get_by_alt_text("Page 1, Result")
    expect(result).to_have_attribute("aria-busy", "false")
    before = result.get_attribute("src")
    page.locator(".spot.redacted").first.click()
    page.get_by_role("dialog").get_by_label("Type").select_option("ORGANIZATION")
    page.get_by_role("button", name="Change").click()
    expect(page.get_by_role("dialog")).to_contain_text("[organisation 1]")
    page.keyboard.press("Escape")

    page.get_by_role("button", name="Draw a box").click()
    x, y, width, height = page.get_by_alt_text("Page 1, Original").bounding_box().values()
    page.mouse.move(x + 0.02 * width, y + 0.32 * height)
    page.mouse.down()
    page.mouse.move(x + 0.9 * width, y + 0.44 * height)
    page.mouse.up()
    expect(page.get_by_role("status")).to_have_text("Saved. Corrections: 2.")
    for key in ["Enter", *["ArrowDown"] * 46, *["ArrowLeft"] * 36, "Enter"]:
        page.keyboard.press(key)
    expect(page.get_by_role("status")).to_have_text("Saved. Corrections: 3.")
    expect(result).to_have_attribute("aria-busy", "false")
    assert result.get_attribute("src") != before
    assert reviewer.pdf_text(_downloaded(page)[1]) == "The witness Mrs [organisation 1] signed."


@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
def test_erased_ink_is_put_back_by_a_click_and_erased_by_a_key(page, reviewer):
    _upload(page, "signed.pdf", reviewer.signed_pdf())
    switches = page.get_by_role("button", name="Put back erased ink")
    left, right = sorted(switches.all(), key=lambda switch: switch.bounding_box()["x"])
    for switch in left, right:
        switch.click()
        expect(switch).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("Enter")
    expect(right).to_have_attribute("aria-pressed", "false")
    assert reviewer.signatures_in(_downloaded(page)[1]) == [True, False]


def test_a_selection_is_right_after_emoji(page):
    _paste(page, "😀😀 We saw 👩🏽‍⚕️ Mr Tom Ashby, 🦜🦜 the parrot and a cat.")
    word = page.locator(".original span", has_text="parrot").evaluate(
        """span => {
            const range = new Range(), at = span.textContent.indexOf("parrot");
            range.setStart(span.firstChild, at);
            range.setEnd(span.firstChild, at + 6);
            return range.getBoundingClientRect().toJSON();
        }"""
    )
    page.mouse.dblclick(word["x"] + word["width"] / 2, word["y"] + word["height"] / 2)
    expect(page.locator("#selected")).to_have_text("parrot")
    page.get_by_role("button", name="Hide everywhere").click()
    expect(page.locator(".result")).to_have_text("😀😀 We saw 👩🏽‍⚕️ Mr [person 1], 🦜🦜 the [person 2] and a cat.")


def test_the_keyboard_alone_hides_a_word_and_undoes_it_on_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    _paste(page, "🦜 The green parrot left. Mrs Almaz Kebede was treated for HIV.")
    _tab_to(page, "#answers button")
    expect(page.locator("#doubt")).to_contain_text("was treated for HIV")
    page.keyboard.press("k")
    expect(page.locator("#doubt")).not_to_contain_text("was treated for HIV")
    _tab_to(page, "#rows")
    for key in ("ArrowRight", "ArrowRight", "Shift+ArrowRight"):
        page.keyboard.press(key)
    assert page.evaluate("String(getSelection())") == "green parrot"
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(page.locator(".result")).to_contain_text("🦜 The [person 1] left.")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.keyboard.press("Control+z")
    expect(page.locator(".result")).to_contain_text("🦜 The green parrot left.")
    assert _downloaded(page)[1].decode() == page.locator(".result").text_content()


def test_a_near_miss_is_hidden_and_entities_are_merged_and_split(page):
    _paste(page, "ወ/ሮ አልማዝ ከበደ በኤችአይቪ ታመመች። ሰላም መጣች። ፍቅር ደብዳቤውን ፈረመች። ለተስፋ ገንዘብ ሰጠ። መቻል ጮኸ።")
    expect(page.locator("#doubt")).to_contain_text("Was this missed?")
    page.locator("#answers").get_by_role("button", name="Hide").click()
    expect(page.locator(".result")).to_contain_text("ግለሰብ-4 ጮኸ።")
    page.get_by_role("button", name="አልማዝ ከበደ").click()
    page.get_by_label("The same as").select_option(label="መቻል")
    page.get_by_role("button", name="Merge").click()
    expect(page.locator(".result")).to_contain_text("ግለሰብ-1 ጮኸ።")
    page.get_by_role("button", name="አልማዝ ከበደ").click()
    page.get_by_role("checkbox").last.check()
    page.get_by_role("button", name="Split").click()
    expect(page.locator(".result")).to_contain_text("ግለሰብ-4 ጮኸ።")


def test_a_correction_that_fails_is_told_and_stops_the_download_behind_it(page):
    _paste(page, "Mrs Almaz Kebede signed the letter.")
    held, asked = [], []
    page.route("**/corrections", lambda route: held.append(route))
    page.on("request", lambda request: asked.append(request.url.rpartition("/")[2]))
    with page.expect_request("**/corrections"):
        page.get_by_role("group", name="Almaz Kebede").get_by_role("button", name="Keep").click()
    page.locator("#download").click()
    while not held:
        page.wait_for_timeout(10)
    held[0].fulfill(status=500, json={"detail": "the correction was lost"})
    expect(page.get_by_role("alert")).to_have_text("the correction was lost")
    assert asked == ["corrections"]
    assert _downloaded(page)[1] == b"Mrs [person 1] signed the letter."


def test_markup_stays_text(page):
    _upload(page, f"{MARKUP}.txt", f"Dear Mrs Almaz Kebede, {MARKUP} <b>was</b> sent to you.".encode())
    expect(page.locator("#name")).to_have_text(f"{MARKUP}.txt")
    expect(page.locator(".original").first).to_have_text(f"Dear Mrs Almaz Kebede, {MARKUP} <b>was</b> sent to you.")
    page.locator("mark", has_text="Almaz").click()
    expect(page.get_by_role("dialog")).to_contain_text("<img src=x")
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Sewir").click()
    expect(page.get_by_role("link", name=f"{MARKUP}.txt")).to_be_visible()
    assert page.locator("img").count() == 0


def test_a_wrong_key_and_an_unreadable_file_are_told(page):
    page.locator("#files").set_input_files({"name": "cut.pdf", "mimeType": "application/pdf", "buffer": b"%PDF-1.7 x"})
    expect(page.get_by_role("alert")).to_contain_text("cut short")
    expect(page.locator("#start")).to_be_visible()
    page.get_by_role("button", name="Close").click()
    page.get_by_role("button", name="Sign out").click()
    page.get_by_label("Your key").fill("ሌላ ቁልፍ")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("This key is wrong")


def test_the_page_starts_in_the_browsers_language_and_offers_all_others(browser, address, root):
    words = json.loads((root / "api/review/page/en.json").read_bytes()) | {"signIn": "E'i"}
    with browser.new_page(locale="sid-ET") as page:
        page.route("**/languages.json", lambda route: route.fulfill(json=route.fetch().json() | {"sid": "Sidaamu"}))
        page.route("**/sid.json", lambda route: route.fulfill(json=words))
        page.goto(address)
        expect(page.locator("#login h1")).to_have_text("E'i")
        expect(page.locator("#languages button")).to_have_text(["አማርኛ", "English"])
        page.get_by_role("button", name="English").click()
        expect(page.locator("#login h1")).to_have_text("Sign in")
        expect(page.locator("#languages button")).to_have_text(["አማርኛ", "Sidaamu"])
        expect(page.locator("#languages button").first).to_be_focused()
