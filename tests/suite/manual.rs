//! The README and the tutorial say what the program does, and the manual's links lead somewhere.

use std::path::Path;

use regex_lite::Regex;

use crate::harness::{
    COMPILERS, PROGRAM, Project, REPOSITORY, files_under, finish, installed, python, registry::Registry,
};

const README: &str = include_str!("../../README.md");
pub const TUTORIAL: &str = include_str!("../../docs/tutorial.md");

/// The lines of the code blocks in one language.
fn blocks<'p>(page: &'p str, language: &str) -> Vec<&'p str> {
    page.split(&format!("```{language}\n")).skip(1).flat_map(|rest| rest.split("```").next().unwrap().lines()).collect()
}

/// Runs the page's `console` blocks in one shell, beside a copy of `examples/`, and compares each command's output
/// with the page's. There, `...` stands for any text. `programs` is the folder that has kcl-export and python3.
pub fn follow(page: &str, project: &Project, programs: &str) {
    const END: &str = "=== end of a command\n";
    let examples = files_under(&Path::new(REPOSITORY).join("examples"));
    examples.iter().for_each(|(path, text)| project.write(&format!("examples/{path}"), text));
    let registry = page.contains("localhost:5000").then(|| Registry::anonymous(project));
    let page = page.replace("localhost:5000", registry.as_ref().map_or("", |registry| &registry.address));

    let mut steps: Vec<(&str, String)> = Vec::new();
    for line in blocks(&page, "console") {
        match line.strip_prefix("$ ") {
            Some(command) => steps.push((command, String::new())),
            None => steps.last_mut().unwrap().1.push_str(&format!("{line}\n")),
        }
    }
    assert!(steps.len() >= 2);
    let script = Vec::from_iter(steps.iter().map(|(command, _)| format!("{command} 2>&1\nprintf '{END}'\n"))).concat();
    let run = finish(project.command("sh").env("PATH", format!("{programs}:/usr/bin:/bin")).args(["-c", &script]), b"");
    assert_eq!((run.code, run.out.matches(END).count()), (0, steps.len()), "{}", run.err);
    for ((command, shown), printed) in steps.iter().zip(run.out.split(END)) {
        let pattern = Vec::from_iter(shown.split("...").map(regex_lite::escape)).join(".*");
        assert!(
            Regex::new(&format!("(?s)^{pattern}$")).unwrap().is_match(printed),
            "$ {command}\n{printed}\nThe page has:\n{shown}"
        );
    }
}

fn built_programs() -> String {
    format!("{}:{}", Path::new(PROGRAM).parent().unwrap().display(), python().parent().unwrap().display())
}

#[test]
fn the_readme_shows_real_files_and_real_output() {
    let project = Project::new();
    follow(README, &project, &built_programs());
    for (language, files) in
        [("yaml", vec!["examples/shop.yaml"]), ("kcl", vec!["out/shop/sales/v1/order.k", "examples/wrong-order.k"])]
    {
        let (text, lines) =
            (Vec::from_iter(files.iter().map(|file| project.read(file))).concat(), blocks(README, language));
        assert!(!lines.is_empty());
        for line in lines.iter().map(|line| line.trim()).filter(|line| !line.starts_with('#')) {
            assert!(text.contains(line.trim_end_matches("...")), "{line} is not in {files:?}");
        }
    }
    assert!(COMPILERS.iter().all(|version| README.contains(version)));
}

#[test]
fn the_tutorial_can_be_followed() {
    if installed(&["docker-registry"]) {
        follow(TUTORIAL, &Project::new(), &built_programs());
    }
}

fn anchor(heading: &str) -> String {
    let kept =
        heading.trim_start_matches(['#', ' ']).chars().filter(|one| one.is_alphanumeric() || " -_".contains(*one));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

#[test]
fn every_link_leads_somewhere_and_the_index_has_every_page() {
    let root = Path::new(REPOSITORY);
    let pages = files_under(&root.join("docs"));
    let link = Regex::new(r"\]\(([^):#]*)(?:#([^)]*))?\)").unwrap();
    let mut faults = Vec::new();
    for page in
        pages.keys().map(|page| format!("docs/{page}")).chain(["README.md", "CONTRIBUTING.md"].map(str::to_owned))
    {
        let text = std::fs::read_to_string(root.join(&page)).unwrap();
        for found in text.split("```").step_by(2).flat_map(|prose| link.captures_iter(prose)) {
            let target =
                if found[1].is_empty() { root.join(&page) } else { root.join(&page).with_file_name(&found[1]) };
            let headings = std::fs::read_to_string(&target).unwrap_or_default();
            let has = |name: &str| headings.lines().any(|line| line.starts_with('#') && anchor(line) == name);
            if !target.exists() || found.get(2).is_some_and(|name| !has(name.as_str())) {
                faults.push(format!("{page}: {}", &found[0]));
            }
        }
    }
    let is_listed = |page: &&String| *page == "README.md" || pages["README.md"].contains(&format!("]({page})"));
    faults.extend(pages.keys().filter(|page| !is_listed(page)).map(|page| format!("the index lacks {page}")));
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn the_help_has_every_command_under_a_job_and_the_readme_has_it_too() {
    let project = Project::new();
    let (help, completions) = (project.ok("--help").out, project.ok("completions fish").out);
    let command = Regex::new(r#"needs_command" -f -a "([a-z]+)""#).unwrap();
    let commands = Vec::from_iter(
        command.captures_iter(&completions).map(|found| found[1].to_owned()).filter(|name| name != "help"),
    );
    assert!(commands.len() > 10 && !help.contains("Commands:"), "{help}");
    for name in commands {
        assert_eq!(help.matches(&format!("\n  {name} ")).count(), 1, "{name}: {help}");
        assert!(["completions", "man"].contains(&&*name) || README.contains(&format!("`{name}`")), "{name}");
    }
}
