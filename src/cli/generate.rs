//! `kcl-export generate`.

use std::{
    ffi::OsString,
    mem::ManuallyDrop,
    path::{Path, PathBuf},
};

use super::{Outcome, output, sources::Sources};
use crate::{
    Module, Options,
    error::{Error, Result},
    files,
    model::Filter,
    progress::Progress,
    render::{Overrides, Template},
    source::Operand,
    text::{self, count},
    tree::{self, Change, Survey},
};

const EXAMPLES: &str = "\
Examples:
  kcl-export generate k8s:1.36
  kcl-export generate crds/ --name widgets --out modules/widgets
  kcl-export generate cluster:staging --include 'cert-manager.io/*'
  helm template --include-crds ./chart | kcl-export generate - --name operator
  kcl-export generate crds/ --out modules/widgets --check";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A file, a folder, a Helm chart, -, a URL, k8s:VERSION or cluster:[CONTEXT]
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<OsString>,
    /// The module's folder [default: out/NAME]
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
    /// Copy this file or folder into the module
    #[arg(long, value_name = "PATH")]
    add: Vec<PathBuf>,
    /// Use the templates in this folder in place of the built-in ones of the same name
    #[arg(long, value_name = "DIR")]
    templates: Option<PathBuf>,
    /// Write nothing; list what would change, and exit 1 if anything would
    #[arg(long)]
    check: bool,
    /// Overwrite files that kcl-export did not generate
    #[arg(long)]
    force: bool,
    /// Fail if a definition cannot be read or a constraint cannot be enforced
    #[arg(long)]
    strict: bool,
    /// List the constraints that are not enforced, and the files that change
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    sources: Sources,
}

pub fn run(arguments: Arguments) -> Result<Outcome> {
    let overrides = arguments.templates.as_deref().map(read_templates).transpose()?.unwrap_or_default();
    let filter = Filter::new(&arguments.options.include, &arguments.options.exclude)?;
    let (model, warnings) = arguments.sources.load(&Operand::parse_all(&arguments.inputs)?, &filter)?;
    // The process is about to end, and freeing these piece by piece would be a tenth of the run.
    let mut model = ManuallyDrop::new(model);
    let mut module =
        ManuallyDrop::new(Module::build(&mut model, &arguments.options, &overrides, Progress::OnTerminal)?);
    let target = arguments.out.unwrap_or_else(|| Path::new("out").join(module.name()));
    tree::add(&mut module.rendered.tree, &arguments.add, &target)?;
    module.remarks.iter().for_each(|remark| output::note(remark));

    let gaps = module.rendered.coverage.gaps.len();
    if arguments.verbose || arguments.strict {
        module.unenforced().for_each(|gap| output::warning(&format!("not enforced: {gap}")));
    }
    if arguments.strict && gaps + warnings > 0 {
        let cause =
            format!("{} not enforced, and {} about the sources", count(gaps, "constraint"), count(warnings, "warning"));
        return Err(Error::new("--strict", cause, "leave out the kinds concerned with --exclude, or drop --strict"));
    }

    if arguments.check {
        return check(&Survey::of(&module.rendered.tree, &target)?, &target);
    }
    let survey = tree::write(&module.rendered.tree, &target, arguments.force)?;
    let listed = if arguments.verbose { listing(&survey) } else { String::new() };
    output::print(&text::printable(&(listed + &summary(&module, &survey, &target, arguments.verbose))))?;
    Ok(Outcome::Fine)
}

fn read_templates(folder: &Path) -> Result<Overrides> {
    let advice = format!("name each template as one of {}", Template::ALL.map(Template::file_name).join(", "));
    let mut overrides = Overrides::new();
    for path in files::walk(folder)?.iter().filter(|path| files::has_extension(path, &["tera"])) {
        let template = Template::ALL.into_iter().find(|template| path.ends_with(template.file_name()));
        let template = template.ok_or_else(|| Error::new(path.display(), "replaces no template", &advice))?;
        overrides.insert(template, files::decode(&path.to_string_lossy(), &files::read(path)?)?.into_owned());
    }
    if overrides.is_empty() { Err(Error::new(folder.display(), "holds no template", advice)) } else { Ok(overrides) }
}

fn check(survey: &Survey, target: &Path) -> Result<Outcome> {
    let (verdict, outcome) = match survey.changes().count() {
        0 => ("is up to date".to_owned(), Outcome::Fine),
        n => (format!("is out of date: {} would change", count(n, "file")), Outcome::Finding),
    };
    output::print(&text::printable(&format!("{}{} {verdict}\n", listing(survey), target.display()))).map(|()| outcome)
}

fn listing(survey: &Survey) -> String {
    let line = |(change, path)| match change {
        Change::Create => format!("create {path}\n"),
        Change::Update => format!("update {path}\n"),
        Change::Remove => format!("remove {path}\n"),
        Change::Overwrite => format!("overwrite {path} (not generated by kcl-export)\n"),
    };
    survey.changes().map(line).collect()
}

fn summary(module: &Module, survey: &Survey, target: &Path, is_verbose: bool) -> String {
    let (identity, rendered, coverage) = (&module.identity, &module.rendered, &module.rendered.coverage);
    let removed = survey.changes().filter(|(change, _)| *change == Change::Remove).count();
    let written = count(survey.changes().count() - removed, "file");
    let sizes = [
        (rendered.kinds, "kind"),
        (rendered.schemas, "schema"),
        (rendered.packages, "package"),
        (coverage.checks, "check"),
    ];
    let mut lines = vec![
        format!("Generated {} {} in {}", identity.name, identity.version, target.display()),
        format!("  {}", sizes.map(|(n, noun)| count(n, noun)).join(", ")),
        format!("  {written} written, {} unchanged, {removed} removed", survey.unchanged),
    ];
    let (enforced, on_update) = (coverage.rules_enforced, coverage.rules_on_update);
    if enforced + coverage.rules_unenforced + on_update > 0 {
        let rest =
            if on_update > 0 { format!(", besides {on_update} that only an update can break") } else { String::new() };
        lines.push(format!(
            "  {enforced} of {} enforced{rest}",
            count(enforced + coverage.rules_unenforced, "CEL rule")
        ));
    }
    if !coverage.gaps.is_empty() {
        let hint = if is_verbose { "" } else { "; --verbose lists them" };
        lines.push(format!("  {} not enforced{hint}", count(coverage.gaps.len(), "constraint")));
    }
    let import = rendered.example.as_ref().map(|example| example.import.clone());
    lines.push(format!(
        "Use it with: {}\n",
        import.unwrap_or_else(|| format!("import {}", crate::kcl::segment(module.name())))
    ));
    lines.join("\n")
}
