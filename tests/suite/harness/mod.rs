//! A scratch folder in which tests run kcl-export and the KCL compiler.

pub mod apiserver;
pub mod cases;
pub mod http;
pub mod registry;
pub mod upstream;

use std::{
    collections::BTreeMap,
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};

use base64::prelude::*;
use serde_json::{Value, json};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_kcl-export");
pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");
pub const SHOP: &str = include_str!("../../../examples/shop.yaml");
pub const CRDS: &str = include_str!("../../golden/inputs/crds.yaml");

/// The compilers that people run, the newest first.
pub const COMPILERS: [&str; 3] = ["0.13.2", "0.12.3", "0.11.2"];

pub struct Project {
    folder: tempfile::TempDir,
    pub environment: BTreeMap<&'static str, String>,
}

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

/// A process that ends with the test.
pub struct Daemon(pub Child);

impl Drop for Daemon {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[macro_export]
macro_rules! assert_has {
    ($text:expr, $($part:expr),+ $(,)?) => {{
        let text = &$text;
        $(assert!(text.contains(&*$part.to_string()), "{:?} is not in:\n{text}", $part);)+
    }};
}

pub fn yaml(text: &str) -> Value {
    serde_saphyr::from_str(text).unwrap()
}

/// A CRD of the group example.com, in version v1.
pub fn crd(kind: &str, spec: &Value) -> Value {
    let plural = format!("{}s", kind.to_lowercase());
    let schema = json!({"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("{plural}.example.com")},
        "spec": {
            "group": "example.com",
            "scope": "Cluster",
            "names": {"kind": kind, "plural": plural},
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": schema}],
        },
    })
}

pub fn widget() -> Value {
    crd("Widget", &yaml("{type: object, properties: {size: {type: integer, minimum: 1, description: Größe}}}"))
}

/// A number from the environment, for the tests that search at random.
pub fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

/// The Python that has the compiler.
pub fn python() -> PathBuf {
    let python = Path::new(REPOSITORY).join(".venv/bin/python");
    assert!(python.exists(), "the KCL compiler is not installed: run `make test`");
    python
}

/// Makes a Python command use one of the compilers. The newest is the environment's own.
pub fn with_compiler<'c>(command: &'c mut Command, version: &str) -> &'c mut Command {
    let folder = Path::new(REPOSITORY).join(format!(".venv/kcl-{version}"));
    assert!(version == COMPILERS[0] || folder.exists(), "KCL {version} is not installed: run `make test`");
    command.env("PYTHONPATH", folder)
}

/// Whether the programs are installed. If not, the test says that it is skipped, which fails in CI.
pub fn installed(programs: &[&str]) -> bool {
    let path = std::env::var_os("PATH").unwrap();
    let missing: Vec<_> =
        programs.iter().filter(|name| !std::env::split_paths(&path).any(|dir| dir.join(name).is_file())).collect();
    if !missing.is_empty() {
        assert!(std::env::var_os("CI").is_none(), "CI must install {missing:?}");
        let notice = format!("SKIPPED {}: needs {missing:?}\n", std::thread::current().name().unwrap());
        // Written directly, since the test runner hides what passing tests print. `make test` ends with the file.
        std::io::stderr().write_all(notice.as_bytes()).unwrap();
        if let Some(list) = std::env::var_os("SKIPPED") {
            fs::File::options().create(true).append(true).open(list).unwrap().write_all(notice.as_bytes()).unwrap();
        }
    }
    missing.is_empty()
}

pub fn finish(command: &mut Command, input: &[u8]) -> Run {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Run { code: output.status.code().unwrap_or(-1), out: text(&output.stdout), err: text(&output.stderr) }
}

/// A KCL expression for a value, which the compiler cannot judge before it runs.
pub fn decoded(value: &Value) -> String {
    format!("json.decode(base64.decode(\"{}\"))", BASE64_STANDARD.encode(value.to_string()))
}

pub fn files_under(root: &Path) -> BTreeMap<String, String> {
    let files = walkdir::WalkDir::new(root).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    let name = |path: &Path| path.strip_prefix(root).unwrap().to_string_lossy().into_owned();
    files.map(|file| (name(file.path()), String::from_utf8_lossy(&fs::read(file.path()).unwrap()).into())).collect()
}

impl Project {
    pub fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), environment: BTreeMap::new() }
    }

    /// A project with the module `m`, generated from the spec.
    pub fn with_module(spec: impl ToString, flags: &str) -> Self {
        let project = Self::new();
        project.write("spec.yaml", spec.to_string());
        project.ok(&format!("generate spec.yaml --name m --out m {flags}"));
        project.compiler(&["style", "m"]).unwrap();
        project
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), contents).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn files(&self, folder: &str) -> BTreeMap<String, String> {
        files_under(&self.path(folder))
    }

    /// Nothing of the user's reaches a program, and no default leads off this machine.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.folder.path()).env_clear().env("PATH", std::env::var("PATH").unwrap());
        command.env("HOME", self.path("home")).env("KCL_EXPORT_K8S_MIRROR", "no mirror was started");
        command.envs(&self.environment);
        command
    }

    /// Runs kcl-export. Arguments are split at spaces.
    pub fn run(&self, arguments: &str) -> Run {
        self.pipe(arguments, b"")
    }

    pub fn pipe(&self, arguments: &str, input: &[u8]) -> Run {
        finish(self.command(PROGRAM).args(arguments.split_whitespace()), input)
    }

    pub fn ok(&self, arguments: &str) -> Run {
        let run = self.run(arguments);
        assert_eq!(run.code, 0, "{arguments}: {}{}", run.out, run.err);
        run
    }

    /// The message of a job that could not be done.
    pub fn error(&self, arguments: &str) -> String {
        let run = self.run(arguments);
        assert_eq!(run.code, 2, "{arguments}: {}{}", run.out, run.err);
        assert_has!(run.err, "error: ", "\n  try: ");
        run.err
    }

    pub fn compiler(&self, arguments: &[&str]) -> Result<Value, String> {
        self.compiler_of(COMPILERS[0], arguments)
    }

    fn compiler_of(&self, version: &str, arguments: &[&str]) -> Result<Value, String> {
        let mut command = self.command(python());
        let script = Path::new(REPOSITORY).join("tests/tools/compiler.py");
        let run = finish(with_compiler(&mut command, version).arg(script).args(arguments), b"");
        assert!(run.code == 0 || run.code == 1, "KCL {version} crashed: {}", run.err);
        if run.code == 0 { Ok(serde_json::from_str(&run.out).unwrap_or_default()) } else { Err(run.err) }
    }

    /// Runs a program that can import the module `m`. All compilers must agree.
    pub fn kcl(&self, source: &str) -> Result<Value, String> {
        self.agreed(&[source.to_owned()]).remove(0)
    }

    /// The objects that the package in a folder prints. `modules` are folders, each with the module of its name.
    pub fn stream(&self, version: &str, folder: &str, modules: &[&str]) -> Result<Vec<Value>, String> {
        let modules = Vec::from_iter(modules.iter().map(|name| format!("{name}={}", self.path(name).display())));
        let arguments = Vec::from_iter(["stream", folder].into_iter().chain(modules.iter().map(String::as_str)));
        Ok(self.compiler_of(version, &arguments)?.as_array().unwrap().clone())
    }

    /// The same, once all compilers are seen to agree and the package is seen to be formatted and free of lint.
    pub fn printed(&self, folder: &str, modules: &[&str]) -> Vec<Value> {
        // The linter takes no dependencies, but finds a module among the package's own folders.
        let copy = Self::new();
        copy.write("app/kcl.mod", "");
        self.files(folder).iter().for_each(|(path, text)| copy.write(&format!("app/{path}"), text));
        for module in modules {
            let files = self.files(module).into_iter().filter(|(path, _)| path.ends_with(".k"));
            files.for_each(|(path, text)| copy.write(&format!("app/{module}/{path}"), text));
        }
        copy.compiler(&["style", "app"]).unwrap_or_else(|faults| panic!("{faults}"));
        let [newest, older @ ..] = COMPILERS
            .map(|version| self.stream(version, folder, modules).unwrap_or_else(|why| panic!("{version}: {why}")));
        for (version, objects) in COMPILERS[1..].iter().zip(older) {
            assert_eq!(objects.len(), newest.len(), "KCL {version}");
            for (theirs, ours) in objects.iter().zip(&newest) {
                assert!(theirs == ours, "KCL {version} prints {theirs}\nand the newest prints {ours}");
            }
        }
        newest
    }

    /// The output or the error of each program.
    pub fn programs(&self, version: &str, sources: &[String]) -> Vec<Result<Value, String>> {
        self.write("programs.json", json!(sources).to_string());
        let module = format!("m={}", self.path("m").display());
        let results = self.compiler_of(version, &["each", "programs.json", &module]).unwrap();
        let outcome = |result: &Value| result.as_str().map_or_else(|| Ok(result.clone()), |why| Err(why.to_owned()));
        results.as_array().unwrap().iter().map(outcome).collect()
    }

    /// What the newest compiler makes of each program, once the others are seen to agree.
    pub fn agreed(&self, sources: &[String]) -> Vec<Result<Value, String>> {
        let newest = self.programs(COMPILERS[0], sources);
        for version in &COMPILERS[1..] {
            for ((source, ours), theirs) in sources.iter().zip(&newest).zip(self.programs(version, sources)) {
                assert!(ours.as_ref().ok() == theirs.as_ref().ok(), "{source}\n{ours:?}\nKCL {version}: {theirs:?}");
            }
        }
        newest
    }

    /// For each schema, given as `package.Name`, and object: what KCL puts out or why it refuses.
    pub fn verdicts(&self, objects: &[(String, Value)]) -> Vec<Result<Value, String>> {
        instances(self.agreed(&instantiations(objects)))
    }

    pub fn verdicts_of(&self, version: &str, objects: &[(String, Value)]) -> Vec<Result<Value, String>> {
        instances(self.programs(version, &instantiations(objects)))
    }
}

fn instantiations(objects: &[(String, Value)]) -> Vec<String> {
    let program = |(schema, object): &(String, Value)| {
        let (package, name) = schema.rsplit_once('.').unwrap();
        format!("import base64\nimport json\nimport {package} as p\nx = p.{name} {{**{}}}\n", decoded(object))
    };
    objects.iter().map(program).collect()
}

fn instances(outputs: Vec<Result<Value, String>>) -> Vec<Result<Value, String>> {
    outputs.into_iter().map(|output| output.map(|all| all["x"].clone())).collect()
}

/// Compares a text with its copy in `tests/golden/text`, or rewrites that under `BLESS=1`.
pub fn snapshot(name: &str, text: &str) {
    let path = Path::new(REPOSITORY).join("tests/golden/text").join(name);
    if std::env::var_os("BLESS").is_some() {
        fs::write(&path, text).unwrap();
    }
    let kept = fs::read_to_string(path).unwrap_or_default();
    assert!(kept == text, "{name} differs: run `BLESS=1 make test`, and review the change\n{text}");
}

/// A Widget whose size has a maximum. Lowering it is a breaking change.
pub fn widget_up_to(maximum: u32) -> String {
    crd("Widget", &json!({"type": "object", "properties": {"size": {"type": "integer", "maximum": maximum}}}))
        .to_string()
}
