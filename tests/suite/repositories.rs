//! `vet --render` on small repositories, with the real kustomize and Helm.

use std::sync::atomic::Ordering;

use serde_json::{Value, json};

use crate::{
    assert_has,
    harness::{
        PROGRAM, Project, finish, installed,
        registry::{Registry, shell},
        upstream::serve_folder,
    },
};

const FLAGS: &str = "--against home/crds.yaml --skip-unknown --exclude home";

const APP: &str = "
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: apps.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: App, plural: apps}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [image]
            x-kubernetes-validations:
            - {rule: '!has(self.min) || !has(self.max) || self.min <= self.max', message: min is above max}
            properties:
              image: {type: string}
              host: {type: string, pattern: '^[a-z.]+$'}
              min: {type: integer}
              max: {type: integer}
              ports:
                type: array
                items: {type: object, properties: {name: {type: string}, port: {type: integer, maximum: 65535}}}
";

const CHART: &str = r#"
=== charts/web/Chart.yaml
{apiVersion: v2, name: web, version: 1.2.0}
=== charts/web/values.schema.json
{"required": ["image"], "properties": {"image": {"type": "string"}, "size": {"type": "integer"}, "key": {"format": "password", "minLength": 9}}}
=== charts/web/templates/app.yaml
apiVersion: example.com/v1
kind: App
metadata: {name: "{{ .Release.Name }}"}
spec:
  image: {{ required "give an image" .Values.image }}
  host: {{ .Values.host | default "a" }}
"#;

const BOOTSTRAP: &str = "
=== cluster/sync.yaml
GIT flux-system, spec: {url: 'ssh://git@git.example.com/us/fleet'}}
---
FLUX flux-system, spec: {sourceRef: OURS, path: ./cluster}}
";

/// Writes the files that follow each `=== PATH`. Returns each line that ends in `# CHECK!`, as `PATH:LINE CHECK`.
fn write(project: &Project, files: &str) -> Vec<String> {
    let mut files = files.replace("OURS", "{kind: GitRepository, name: flux-system}");
    for (word, api_version, kind) in [
        ("APP", "example.com/v1", "App"),
        ("GIT", "source.toolkit.fluxcd.io/v1", "GitRepository"),
        ("CHARTS", "source.toolkit.fluxcd.io/v1", "HelmRepository"),
        ("FLUX", "kustomize.toolkit.fluxcd.io/v1", "Kustomization"),
        ("RELEASE", "helm.toolkit.fluxcd.io/v2", "HelmRelease"),
        ("ARGO", "argoproj.io/v1alpha1", "Application"),
        ("MAP", "v1", "ConfigMap"),
        ("SECRET", "v1", "Secret"),
    ] {
        // `WORD name,` opens an object in flow style, and `WORD name` starts one in block style.
        let flow = regex_lite::Regex::new(&format!(r"(?m)^{word} (\S+),")).unwrap();
        files = flow
            .replace_all(&files, format!("{{apiVersion: {api_version}, kind: {kind}, metadata: {{name: '$1'}},"))
            .into();
        let block = regex_lite::Regex::new(&format!(r"(?m)^{word} (\S+)$")).unwrap();
        files = block
            .replace_all(&files, format!("apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: '$1'}}"))
            .into();
    }
    project.write("home/crds.yaml", APP);
    let mut marks = Vec::new();
    for (path, text) in
        files.split("\n=== ").filter_map(|file| file.split_once('\n')).filter(|(path, _)| !path.is_empty())
    {
        project.write(path, format!("{text}\n"));
        for (number, line) in (1..).zip(text.lines()) {
            let check = line.strip_suffix('!').and_then(|line| line.rsplit_once("# "));
            marks.extend(check.map(|(_, check)| format!("{path}:{number} {check}")));
        }
    }
    marks.sort();
    marks
}

fn report(project: &Project, flags: &str) -> Value {
    let run = project.run(format!("vet . --format json {FLAGS} {flags}").trim());
    serde_json::from_str(&run.out).unwrap_or_else(|_| panic!("{run:?}"))
}

fn errors(report: &Value) -> Vec<String> {
    let errors = report["findings"].as_array().unwrap().iter().filter(|finding| finding["severity"] == "error");
    let row = |one: &Value| {
        format!(
            "{}:{} {}",
            one["file"].as_str().unwrap().trim_start_matches("./"),
            one["line"],
            one["check"].as_str().unwrap()
        )
    };
    let mut rows = Vec::from_iter(errors.map(row));
    rows.sort();
    rows
}

/// Asserts that the marked lines are blamed, and no others.
fn rendered(files: &str) -> Option<(Project, Value)> {
    let project = Project::new();
    let marks = write(&project, files);
    let report = installed(&["kustomize", "helm"]).then(|| report(&project, "--render"))?;
    assert_eq!(errors(&report), marks, "{report:#}");
    Some((project, report))
}

#[test]
fn a_fault_is_blamed_on_the_base_or_patch_that_brings_it_and_is_reported_once() {
    let Some((_, report)) = rendered(
        "
=== base/kustomization.yaml
resources: [apps.yaml]
=== base/apps.yaml
APP web-old
spec: {image: a}
---
APP web
spec:
  min: 2
  hots: a # unknown-field!
  ports: [{name: http, port: 80}]
=== parts/big/kustomization.yaml
kind: Component
apiVersion: kustomize.config.k8s.io/v1alpha1
patches:
- target: {kind: App, name: web}
  patch: |
    - {op: add, path: /spec/image, value: a}
    - op: add
      path: /spec/ports/-
      value:
        name: admin
        port: 70000 # maximum!
=== dev/kustomization.yaml
resources: [../base]
namePrefix: dev-
components: [../parts/big]
=== prod/kustomization.yaml
resources: [../base]
namespace: prod
commonAnnotations:
  a b: c # rule!
patches: [{path: size.yaml}]
=== prod/size.yaml
APP web
spec: # rule!
  image: b
  max: 1
",
    ) else {
        return;
    };
    assert_eq!(report["findings"][0]["rendered_by"], json!(["dev", "prod"]));
    assert_eq!(report["summary"]["objects"], 4);
}

#[test]
fn a_build_that_fails_is_a_finding_and_one_that_needs_a_plugin_or_the_network_is_not_judged() {
    let Some((project, report)) = rendered(
        "
=== a/kustomization.yaml
resources: [app.yaml]
patches: [{path: patch.yaml}]
=== a/app.yaml
APP web, spec: {image: a}}
=== a/patch.yaml
APP wbe, spec: {image: b}} # build!
=== b/kustomization.yaml
resources:
- gone.yaml # missing-path!
=== c/kustomization.yaml
helmCharts: [{name: web}]
=== d/kustomization.yaml
resources: [bad.yaml]
=== d/bad.yaml
kind: App
a: b: c # syntax!
=== e/kustomization.yaml
secretGenerator: [{name: login, literals: [hunter2]}] # build!
=== f/kustomization.yaml
resources: [app.yaml]
=== f/app.yaml
APP web, spec: {image: a}}
=== f/unused-patch.yaml
APP web, spec: {min: 1}}
",
    ) else {
        return;
    };
    assert_has!(report["not_judged"].to_string(), "c: it needs a plugin");
    assert!(!project.run(&format!("vet . --render {FLAGS}")).out.contains("hunter2"));

    let (address, requests) = serve_folder(&project.path("a"));
    project.write("g/kustomization.yaml", format!("resources: [http://{address}/app.yaml]"));
    assert_has!(project.ok(&format!("vet g --render --offline {FLAGS}")).out, "it has a remote base");
    assert_eq!(requests.load(Ordering::SeqCst), 0);
    assert_has!(project.ok(&format!("vet g --render {FLAGS}")).out, "Vetted 1 object");

    let mut command = project.command(PROGRAM);
    let run = finish(command.env("PATH", "").args(format!("vet f --render {FLAGS}").split(' ')), b"");
    assert_eq!(run.code, 2);
    assert_has!(run.err, "needs kustomize or kubectl", "install");
}

#[test]
fn flux_is_followed_through_a_parents_patches_and_its_variables() {
    let files = "
=== cluster/apps.yaml
FLUX apps
spec:
  sourceRef: OURS
  path: ./apps
  patches:
  - target: {kind: Kustomization}
    patch: |
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: any}
      spec:
        postBuild:
          substitute:
            PORT: '99999' # maximum!
          substituteFrom: [{kind: ConfigMap, name: settings}, {kind: Secret, name: private}]
        patches:
        - target: {kind: App, name: shop}
          patch: |
            - op: add
              path: /spec/maxx # unknown-field!
              value: 1
=== cluster/settings.yaml
MAP settings
data:
  DOMAIN: Example.com # pattern!
  ZONE: eu
---
SECRET private
stringData:
  TOKEN: Hunter2 # pattern!
=== apps/kustomization.yaml
resources: [shop/flux.yaml, blog.yaml]
=== apps/shop/flux.yaml
FLUX shop
spec:
  sourceRef: OURS
  path: ./apps/shop/app
  targetNamespace: shop
  dependsOn:
  - name: apps
  - name: blgo # missing-dependency!
=== apps/blog.yaml
FLUX blog
spec:
  sourceRef: OURS
  path: ./apps/shop/ap # missing-path!
=== apps/shop/app/app.yaml
APP shop
spec:
  image: ${IMAGE}
  min: ${MIN:=1}
  max: ${UNDEFINED}
  host: shop.${ZONE}.${DOMAIN}
  ports:
  - port: ${PORT}
---
APP second
spec:
  image: ${PORT} # type!
  host: ${ZONE}_a # pattern!
---
APP third
spec:
  image: a
  host: ${TOKEN}
=== cluster/tenant.yaml
GIT theirs, spec: {url: 'https://git.example.com/them/apps.git'}}
---
FLUX tenant, spec: {sourceRef: {kind: GitRepository, name: theirs}, path: ./deploy}}
";
    let Some((project, report)) = rendered(&format!("{BOOTSTRAP}{files}")) else { return };
    assert_has!(
        report["not_judged"].to_string(),
        "${IMAGE}",
        "spec.max: it holds a variable",
        "its source is not this repository"
    );
    let text = project.run(&format!("vet . --render {FLAGS}")).out;
    assert_has!(
        text,
        "rendered by Kustomization shop (apps/shop/app)",
        "did you mean ./apps/shop/app?",
        "did you mean blog?"
    );
    assert!(!text.contains("Hunter2") && !report.to_string().contains("Hunter2"), "{text}");
}

#[test]
fn each_cluster_has_its_own_variables_and_may_patch_its_first_kustomization() {
    let cluster = |name: &str, port: &str| {
        format!(
            "
=== {name}/flux-system/kustomization.yaml
resources: [sync.yaml]
patches:
- target: {{kind: Kustomization}}
  patch: '- {{op: add, path: /spec/postBuild, value: {{substitute: {{APP: web}}}}}}'
=== {name}/flux-system/sync.yaml
FLUX flux-system, spec: {{sourceRef: OURS, path: ./{name}}}}}
=== {name}/web.yaml
FLUX web, spec: {{sourceRef: OURS, path: './apps/${{APP}}', postBuild: {{substituteFrom: [{{kind: ConfigMap, name: vars}}]}}}}}}
=== {name}/vars.yaml
MAP vars
data:
  PORT: {port}"
        )
    };
    let app = "\n=== apps/web/kustomization.yaml\nresources: [../shared.yaml]\n=== apps/shared.yaml\nAPP web\nspec:\n  image: a\n  ports:\n  - port: ${PORT}";
    rendered(&[&cluster("dev", "'80'"), &cluster("prod", "'80000' # maximum!"), app].concat());
}

#[test]
fn files_that_flux_ignores_are_no_part_of_its_build() {
    // The build would fail if it had two objects of one name. Only a file that is built gets the variable.
    let files = "
=== cluster/sync.yaml
GIT flux-system, spec: {url: 'ssh://git@git.example.com/us/fleet', ignore: '*.sample.yaml'}}
---
FLUX web, spec: {sourceRef: OURS, path: ./apps, postBuild: {substitute: {HOST: Shop}}}} # pattern!
=== .sourceignore
# Not deployed
/apps/old/
!/apps/old/kept.yaml
=== apps/drafts/.sourceignore
*.yaml
=== apps/web.yaml
APP web, spec: {image: a}}
=== apps/samples/web.sample.yaml
APP web, spec: {image: a}}
=== apps/drafts/web.yaml
APP web, spec: {image: a}}
=== apps/old/web.yaml
APP web, spec: {image: 1}} # type!
=== apps/old/kept.yaml
APP kept, spec: {image: a, host: '${HOST}'}}";
    rendered(files);
}

#[test]
fn values_are_judged_by_a_chart_of_the_repository_and_then_rendered() {
    let files = "
=== charts/web/values.yaml
size: 1
=== cluster/kustomization.yaml
resources: [sync.yaml, releases.yaml]
patches: [{path: patch.yaml}]
configMapGenerator: [{name: more, files: [values.yaml=more.yaml], options: {disableNameSuffixHash: true}}]
=== cluster/more.yaml
image: a
size: many # type!
=== cluster/patch.yaml
RELEASE patched
spec:
  values:
    image: [a] # type!
=== cluster/releases.yaml
RELEASE patched, spec: {chart: {spec: {chart: charts/web, sourceRef: OURS}}, values: {size: 2}}}
---
RELEASE from-map, spec: {chart: {spec: {chart: charts/web, sourceRef: OURS}}, valuesFrom: [{kind: ConfigMap, name: more}]}}
---
RELEASE from-secret, spec: {chart: {spec: {chart: charts/web, sourceRef: OURS}}, valuesFrom: [{kind: Secret, name: more}]}}
---
RELEASE rendered
spec:
  chart: {spec: {chart: charts/web, sourceRef: OURS}}
  values:
    image: a
    host: No_Host # pattern!
---
RELEASE bare
spec: # required!
  chart: {spec: {chart: charts/web, sourceRef: OURS}}
=== argo/shop.yaml
ARGO shop
spec:
  sources:
  - repoURL: git@git.example.com:us/fleet.git
    path: charts/web
    helm:
      valueFiles: [$values/argo/values.yaml]
      values: |
        key: hunter2 # minLength!
=== argo/values.yaml
image: 1 # type!
";
    let Some((project, all)) = rendered(&format!("{CHART}{BOOTSTRAP}{files}")) else { return };
    assert_has!(all["not_judged"].to_string(), "some come from its valuesFrom");
    assert!(!project.run(&format!("vet . --render {FLAGS}")).out.contains("hunter2"));
    // Without --render, a patch may still supply what is missing.
    assert_eq!(errors(&report(&project, "")), ["argo/shop.yaml:11 minLength", "argo/values.yaml:1 type"]);
    assert_has!(project.run(&format!("vet . {FLAGS}")).out, "1 chart template");
}

#[test]
fn a_chart_that_nothing_installs_is_rendered_with_its_own_values() {
    let Some((project, report)) = rendered(&format!("{CHART}\n=== charts/web/values.yaml\nsize: a # type!")) else {
        return;
    };
    assert_has!(report["not_judged"].to_string(), "it needs more values than its own", "give an image");
    write(&project, "\n=== charts/web/values.yaml\nimage: a\n=== charts/web/templates/bad.yaml\na: 1\nb: {{ end }}");
    assert_eq!(errors(&self::report(&project, "--render")), ["charts/web/templates/bad.yaml:2 build"]);
}

#[test]
fn a_chart_from_elsewhere_is_downloaded_only_under_render() {
    if !installed(&["kustomize", "helm", "docker-registry"]) {
        return;
    }
    let (upstream, project) = (Project::new(), Project::new());
    write(&upstream, CHART);
    let registry = Registry::anonymous(&upstream);
    let push = format!("helm push --plain-http repository/web-1.2.0.tgz oci://{}/charts", registry.address);
    shell(&upstream, &format!("helm package charts/web -d repository; helm repo index repository; {push}"));
    let (address, requests) = serve_folder(&upstream.path("repository"));
    let marks = write(
        &project,
        &format!(
            "
=== releases.yaml
CHARTS ours, spec: {{url: 'http://{address}'}}}}
---
RELEASE exact, spec: {{chart: {{spec: {{chart: web, version: 1.2.0, sourceRef: {{kind: HelmRepository, name: ours}}}}}}, values: {{image: 1}}}}}} # type!
---
RELEASE range, spec: {{chart: {{spec: {{chart: web, version: '>=1.0.0 <2', sourceRef: {{kind: HelmRepository, name: ours}}}}}}, values: {{image: 1}}}}}} # type!
---
RELEASE gone, spec: {{chart: {{spec: {{chart: other, sourceRef: {{kind: HelmRepository, name: ours}}}}}}, values: {{image: 1}}}}}}
---
ARGO registry, spec: {{source: {{repoURL: '{}/charts', chart: web, targetRevision: 1.x, helm: {{valuesObject: {{image: 1}}}}}}}}}} # type!
---
ARGO local, spec: {{source: {{repoURL: 'file:///srv/git', path: web, helm: {{valuesObject: {{image: 1}}}}}}}}}}
",
            registry.address
        ),
    );
    for flags in ["", "--render --offline"] {
        let report = report(&project, flags);
        assert_eq!((errors(&report).len(), requests.load(Ordering::SeqCst)), (0, 0));
        assert_has!(report["not_judged"].to_string(), "values of a HelmRelease: the chart web 1.2.0");
    }
    let online = report(&project, "--render --plain-http");
    assert_eq!(errors(&online), marks);
    assert_has!(online["not_judged"].to_string(), "the repository has no chart other", "not reached by HTTP");
    let asked = requests.load(Ordering::SeqCst);
    assert_eq!((errors(&report(&project, "")), requests.load(Ordering::SeqCst)), (vec![marks[0].clone()], asked));
}

#[test]
fn a_repository_for_flux_cannot_read_files_outside_itself() {
    let project = Project::new();
    project.write("private.txt", "hunter2");
    let files = "\n=== cluster/kustomization.yaml\nresources: [sync.yaml]\nconfigMapGenerator: [{name: a, files: [../../private.txt]}]";
    write(&project, &format!("{BOOTSTRAP}{files}").replace("=== ", "=== repo/"));
    assert_has!(project.ok(&format!("vet repo --render {FLAGS}")).out, "it reads a file outside the repository");
}
