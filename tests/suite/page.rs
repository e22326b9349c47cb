//! The HTML report, in Chromium.

use serde_json::{Value, json};

use crate::{
    diff::releases,
    harness::{finish, installed},
};

/// What a script returns when it runs in the report, opened at a fragment of its address.
fn in_browser(fragment: &str, flags: &[&str], script: &str) -> Value {
    let project = releases();
    let driver = format!(
        "<script>const shown = (selector) => all(selector).filter((element) => element.offsetHeight).length;
         (async () => {{ {script} }})().then((result) => document.body.replaceChildren('RESULT' + JSON.stringify(result)));</script>"
    );
    project.write("report.html", project.run("diff old new --format html").out + &driver);
    let usual = "--headless --no-sandbox --disable-gpu --disable-background-networking --user-data-dir=browser \
        --virtual-time-budget=2000 --dump-dom";
    let mut command = project.command("chromium");
    command.args(usual.split(' ')).args(flags).arg("--host-resolver-rules=MAP * ~NOTFOUND");
    let page = finish(command.arg(format!("file://{}{fragment}", project.path("report.html").display())), b"").out;
    let result = page.split_once(">RESULT").unwrap_or_else(|| panic!("the script did not finish: {page}")).1;
    serde_json::from_str(&result.split("</body>").next().unwrap().trim().replace("&amp;", "&")).unwrap()
}

#[test]
fn it_filters_and_keeps_text_as_text() {
    if !installed(&["chromium"]) {
        return;
    }
    let script = r#"
        const seen = [], look = () => seen.push([".item", ".row"].map(shown));
        look();
        document.querySelector("[value=breaking]").click(); look();
        document.querySelector("[value=safe]").click(); look();
        document.querySelector("[value=breaking]").click();
        search.value = "GIZMO"; search.dispatchEvent(new Event("input", {bubbles: true})); look();
        return [seen, document.images.length, performance.getEntriesByType("resource").length, location.hash];"#;
    let address = "#search=GIZMO&show=breaking%2Cwarning%2Csafe";
    assert_eq!(in_browser("", &[], script), json!([[[12, 2], [2, 2], [8, 2], [1, 1]], 0, 0, address]));
    assert_eq!(in_browser(address, &[], "return [shown('.item'), search.value];"), json!([1, "GIZMO"]));
}

#[test]
fn a_finding_has_an_address_and_its_id_and_witness_can_be_copied() {
    if !installed(&["chromium"]) {
        return;
    }
    let script = r#"
        const item = document.activeElement, copied = [];
        navigator.clipboard.writeText = async (text) => copied.push(text);
        item.querySelectorAll("button").forEach((button) => button.click());
        return [item.querySelector("pre").offsetHeight > 0, item.querySelector("a").hash, copied];"#;
    let address = "#finding=removed%3Aexample.com%2Fspec.gone&step=1";
    let found = in_browser(address, &[], script);
    assert_eq!([&found[0], &found[1]], [&json!(true), &json!(address)]);
    assert!(crate::harness::yaml(found[2][0].as_str().unwrap())["spec"]["gone"].is_string(), "{found}");
    assert_eq!(found[2][1], "removed:example.com/spec.gone");
}

#[test]
fn it_fits_a_phone_reads_in_both_schemes_and_needs_no_mouse() {
    if !installed(&["chromium"]) {
        return;
    }
    // Contrast is WCAG 2's, which asks for 4.5.
    let script = r#"
        document.body.style.width = "320px";
        all("details").forEach((details) => (details.open = true));
        const light = (colour) => colour.match(/[\d.]+/g).slice(0, 3).map((part) => ((part / 255 + 0.055) / 1.055) ** 2.4)
          .reduce((sum, part, index) => sum + part * [0.2126, 0.7152, 0.0722][index], 0.05);
        const ground = light(getComputedStyle(document.body).backgroundColor);
        const ratios = all("h1, .badge, .dim, a, summary, label").map((text) => light(getComputedStyle(text).color) / ground);
        const takesFocus = (element) => (element.focus(), document.activeElement === element && element.tabIndex >= 0);
        return {
          isDark: ground < 0.5,
          isLegible: ratios.every((ratio) => Math.max(ratio, 1 / ratio) >= 4.5),
          overflow: document.body.scrollWidth - document.body.clientWidth,
          unreachable: all("a, button, input, summary, .scroll").filter((one) => one.offsetHeight && !takesFocus(one)).length,
        };"#;
    for (scheme, is_dark) in [(1, false), (0, true)] {
        let found = in_browser("", &[&format!("--blink-settings=preferredColorScheme={scheme}")], script);
        assert_eq!(found, json!({"isDark": is_dark, "isLegible": true, "overflow": 0, "unreachable": 0}));
    }
}
