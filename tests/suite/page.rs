//! The HTML report, in Chromium.

use serde_json::{Value, json};

use crate::{
    diff::releases,
    harness::{Project, crd, finish, installed, yaml},
};

/// What a script returns when it runs in the report, opened at a fragment of its address.
fn in_browser(fragment: &str, flags: &[&str], script: &str) -> Value {
    report_in_browser(&releases(), fragment, flags, script)
}

fn report_in_browser(project: &Project, fragment: &str, flags: &[&str], script: &str) -> Value {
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
        ratios.push(light(getComputedStyle(search, "::placeholder").color) / light(getComputedStyle(search).backgroundColor));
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

/// Sixty kinds with long names that lose a field which mentions a service, and sixty that are removed.
fn many_kinds() -> Project {
    let project = Project::new();
    let holder =
        |inner: &str| yaml(&format!("{{type: object, properties: {{a: {{type: object, properties: {{{inner}}}}}}}}}"));
    for index in 10..70 {
        let kind = format!("ValidatingAdmissionPolicyBinding{index}");
        let mut before = holder("gone: {type: string, enum: [service]}");
        project.write(&format!("old/{index}.json"), crd(&kind, &before).to_string());
        project.write(&format!("new/{index}.json"), crd(&kind, &holder("kept: {type: integer}")).to_string());
        before["properties"]["more"] = json!({"type": "string"});
        project.write(&format!("old/gone{index}.json"), crd(&format!("Gone{kind}"), &before).to_string());
    }
    project
}

#[test]
fn a_link_shows_the_headline_and_copying_answers_beside_the_button() {
    if !installed(&["chromium"]) {
        return;
    }
    let script = r#"
        const item = document.activeElement, box = (element) => element.getBoundingClientRect();
        const headline = box(item.querySelector(".headline")), form = box(document.forms[0]);
        const button = item.querySelector("button");
        navigator.clipboard.writeText = async () => {};
        await copy(button);
        const answer = all("output").find((output) => output.value === "Copied");
        return {
          isTall: box(item).height > innerHeight,
          isOnScreen: headline.top >= Math.max(0, form.bottom) && headline.bottom <= innerHeight,
          isBeside: Math.abs(box(answer).top - box(button).top) < 20,
        };"#;
    let found =
        report_in_browser(&many_kinds(), "#finding=removed%3Aexample.com%2Fa.gone", &["--window-size=900,700"], script);
    assert_eq!(found, json!({"isTall": true, "isOnScreen": true, "isBeside": true}));
}

#[test]
fn a_search_finds_what_is_shown_and_the_counts_follow() {
    if !installed(&["chromium"]) {
        return;
    }
    let script = r#"
        const find = (text) => {
          search.value = text;
          search.dispatchEvent(new Event("input", {bubbles: true}));
          return all("h3").filter((title) => title.offsetHeight).map((title) => title.textContent);
        };
        return ["service", "binding10", "ValidatingAdmissionPolicyBinding69", ""].map(find);"#;
    let (one, all) =
        (["Removed kinds (1 of 60)", "Breaking changes (1)"], ["Removed kinds (60)", "Breaking changes (1)"]);
    assert_eq!(report_in_browser(&many_kinds(), "", &[], script), json!([[], one, one, all]));
}

#[test]
fn the_differences_that_break_are_marked() {
    if !installed(&["chromium"]) {
        return;
    }
    let script = r#"
        const item = all(".item").find((item) => item.dataset.id.endsWith("v1beta1/Widget"));
        const counts = [".headline", "summary"].map((part) => item.querySelector(part).textContent.match(/(\d+) break/)[1]);
        return [...counts.map(Number), item.querySelectorAll(":scope li .badge").length, item.querySelectorAll("li").length];"#;
    let found = in_browser("", &[], script);
    assert!(found[0] == found[1] && found[0] == found[2] && found[0].as_u64() < found[3].as_u64(), "{found}");
}

#[test]
fn the_timeline_is_whole_on_a_phone_and_on_paper() {
    if !installed(&["chromium"]) {
        return;
    }
    // A headless window cannot be as narrow as a phone or be printed from a script, but a frame takes either style.
    let script = r#"
        const hidden = async (width, style) => {
          const frame = Object.assign(document.createElement("iframe"), {width});
          frame.srcdoc = `<style>${style}</style>${document.getElementById("timeline").outerHTML}`;
          await new Promise((loaded) => document.body.append(Object.assign(frame, {onload: loaded})));
          const region = frame.contentDocument.querySelector(".scroll");
          return [region.scrollWidth > region.clientWidth, region.scrollHeight > region.clientHeight];
        };
        const style = document.querySelector("style").textContent;
        const printed = style.replaceAll("@media screen", "@media speech").replace("@media print", "@media screen");
        return [(await hidden(390, style))[0], await hidden(700, printed)];"#;
    assert_eq!(report_in_browser(&many_kinds(), "", &[], script), json!([false, [false, false]]));
}
