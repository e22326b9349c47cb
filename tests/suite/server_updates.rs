//! `vet` against a real kube-apiserver, on built-in objects: updated at random, without a required field, or made up.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::{
    conformance::shared,
    harness::{Project, apiserver::Server, crd, files_under, setting, yaml},
    server::mutated,
};

/// Storing one of these would change the server's answers about the others.
const MEDDLERS: [&str; 5] =
    ["APIService", "ValidatingAdmissionPolicyBinding", "FlowSchema", "PriorityLevelConfiguration", "ServiceCIDR"];

fn valid_objects() -> Vec<Value> {
    let texts = ["cases/k8s/manifests-1.34/accept", "suites/builtin/explored-1.34/accept"]
        .map(|folder| files_under(shared(folder).as_ref()));
    let own = include_str!("../cases/built-in.yaml").split("\n---\n").map(yaml);
    let own = own.flat_map(|one| one["items"].as_array().cloned().unwrap_or(vec![one]));
    own.chain(texts.iter().flat_map(BTreeMap::values).map(|text| yaml(text))).collect()
}

/// What `vet` makes of one object.
#[derive(Clone)]
enum Answer {
    Taken,
    /// It has a part that is not judged, or the warning of a repeated key, which only an apply refuses.
    Doubted,
    /// With its first error.
    Refused(String),
}

fn vetted(objects: &[Value], base: &[Value]) -> Vec<Answer> {
    let project = Project::new();
    for (name, all) in [("new.yaml", objects), ("old.yaml", base)] {
        project.write(name, all.iter().map(|object| format!("--- {object}\n")).collect::<String>());
    }
    let swagger = shared("data/k8s/swagger-1.34.json");
    let command = format!("vet new.yaml --base old.yaml --against {swagger} --kubernetes-version 1.34 --format json");
    let findings = |command: &str| {
        let run = project.run(command);
        let report: Value = serde_json::from_str(&run.out).expect(&run.err);
        report["findings"].as_array().unwrap().clone()
    };
    let index = |finding: &Value| finding["line"].as_u64().unwrap() as usize - 1;
    let mut answers = vec![Answer::Taken; objects.len()];
    for finding in findings(&format!("{command} --strict")) {
        if finding["check"] == "not-judged" || finding["check"] == "apply" {
            answers[index(&finding)] = Answer::Doubted;
        }
    }
    for finding in findings(&command).iter().rev().filter(|finding| finding["severity"] == "error") {
        answers[index(finding)] = Answer::Refused(format!("{} {}", finding["id"], finding["message"]));
    }
    answers
}

/// The pointer to each value below the top, apart from what says which object it is.
fn pointers(value: &Value, at: String, found: &mut Vec<String>) {
    let fields =
        value.as_object().into_iter().flatten().map(|(key, inner)| (key.replace('~', "~0").replace('/', "~1"), inner));
    for (step, inner) in
        fields.chain(value.as_array().into_iter().flatten().enumerate().map(|(index, item)| (index.to_string(), item)))
    {
        let pointer = format!("{at}/{step}");
        if !["/apiVersion", "/kind", "/metadata", "/status"].contains(&&*pointer) {
            found.push(pointer.clone());
            pointers(inner, pointer, found);
        }
    }
}

/// Changes or removes one value, or takes one over from the stored object or from another of its kind.
fn changed(object: &Value, stored: &Value, other: &Value, rng: &mut Rng) -> Value {
    let (mut object, way) = (object.clone(), rng.usize(..4));
    let donor = [&object, &object, stored, other][way].clone();
    let mut all = Vec::new();
    pointers(&donor, String::new(), &mut all);
    all.retain(|pointer| way < 2 || object.pointer(pointer) != donor.pointer(pointer));
    let Some(pointer) = rng.choice(&all) else { return object };
    let ((parent, key), value) = (pointer.rsplit_once('/').unwrap(), donor.pointer(pointer).unwrap());
    let (key, value) = (
        key.replace("~1", "/").replace("~0", "~"),
        if way == 0 { mutated(value, &[value], rng) } else { value.clone() },
    );
    match (object.pointer_mut(parent), key.parse::<usize>()) {
        (Some(Value::Object(fields)), _) if way == 1 => drop(fields.shift_remove(&key)),
        (Some(Value::Object(fields)), _) => drop(fields.insert(key, value)),
        (Some(Value::Array(items)), Ok(index)) if way == 1 => drop(items.remove(index)),
        (Some(Value::Array(items)), Ok(index)) if index < items.len() => items[index] = value,
        _ => {}
    }
    object
}

#[test]
#[ignore = "needs kube-apiserver: run `make differential`"]
fn no_valid_update_is_refused() {
    let (server, mut rng) = (Server::start(), Rng::with_seed(setting("SEED", 1)));
    let mut live = Vec::new();
    for (index, mut object) in
        valid_objects().into_iter().enumerate().filter(|(_, one)| !MEDDLERS.iter().any(|kind| one["kind"] == *kind))
    {
        let name = if object["kind"] == "CustomResourceDefinition" {
            object["metadata"]["name"].clone()
        } else {
            json!(format!("n{index}"))
        };
        object["metadata"] = json!({"name": name, "namespace": format!("n{index}")});
        let is_repeated = live.iter().any(|(_, known, _): &(String, Value, Value)| known["metadata"]["name"] == name);
        let Some(collection) = server.collection(&object).filter(|_| !is_repeated) else { continue };
        live.extend(server.apply(&collection, &object, false).ok().map(|stored| (collection, object, stored)));
    }
    let base = Vec::from_iter(live.iter().map(|(_, object, _)| object.clone()));
    let (mut valid, mut refusals, mut doubted) = (0, 0, 0);
    let (mut missed, mut wrong) = (Vec::new(), Vec::new());
    for _ in 0..setting("ROUNDS", 4) {
        let change = |(_, object, stored): &(String, Value, Value)| {
            let others = Vec::from_iter(base.iter().filter(|other| other["kind"] == object["kind"]));
            changed(object, stored, others[rng.usize(..others.len())], &mut rng)
        };
        let updates = Vec::from_iter(live.iter().map(change));
        for (((collection, old, _), new), ours) in
            live.iter().zip(&updates).zip(vetted(&updates, &base)).filter(|(((_, old, _), new), _)| old != *new)
        {
            match (server.apply(collection, new, true), ours) {
                (Ok(_), Answer::Taken | Answer::Doubted) => valid += 1,
                (Ok(_), Answer::Refused(error)) => {
                    println!("old: {old}\nnew: {new}");
                    wrong.push(error);
                }
                (Err(_), Answer::Refused(_)) => refusals += 1,
                (Err(_), Answer::Doubted) => doubted += 1,
                (Err(reason), Answer::Taken) => missed.push(reason),
            }
        }
    }
    missed.iter().for_each(|reason| println!("missed: {reason:.260}"));
    let all = refusals + doubted + missed.len();
    println!(
        "{} objects: {valid} valid updates taken, {} refused; {refusals} of {all} refusals matched, and {doubted} more were not judged or had a warning",
        live.len(),
        wrong.len()
    );
    assert_eq!(wrong.join("\n"), "");
    assert!(valid > 1000 && refusals * 100 >= all * 95);
}

/// The pointer to each required field that a value has, with the name of its definition.
fn required(definitions: &Value, schema: &Value, value: &Value, at: &str, found: &mut Vec<(String, String)>) {
    let name = schema["$ref"].as_str().and_then(|reference| reference.rsplit('/').next()).unwrap_or_default();
    let schema = definitions.get(name).unwrap_or(schema);
    for (key, inner) in
        value.as_object().into_iter().flatten().filter(|(key, _)| *key != "status" && !key.contains('/'))
    {
        let pointer = format!("{at}/{key}");
        found.extend(
            schema["required"]
                .as_array()
                .is_some_and(|all| all.contains(&json!(key)))
                .then(|| (format!("{name}.{key}"), pointer.clone())),
        );
        required(
            definitions,
            schema["properties"].get(key).unwrap_or(&schema["additionalProperties"]),
            inner,
            &pointer,
            found,
        );
    }
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        required(definitions, &schema["items"], item, &format!("{at}/{index}"), found);
    }
}

#[test]
#[ignore = "needs kube-apiserver: run `make differential`"]
fn a_required_field_may_be_left_out_wherever_the_server_lets_it() {
    let server = Server::start();
    let definitions =
        &serde_json::from_str::<Value>(&std::fs::read_to_string(shared("data/k8s/swagger-1.34.json")).unwrap())
            .unwrap()["definitions"];
    let (mut tried, mut taken) = (BTreeSet::new(), Vec::new());
    for mut object in valid_objects() {
        object["metadata"].as_object_mut().map(|fields| fields.shift_remove("namespace"));
        let version = object["apiVersion"].as_str().unwrap().rsplit('/').next().unwrap();
        let group = object["apiVersion"].as_str().unwrap().strip_suffix(version).unwrap().trim_end_matches('/');
        let gvk = json!({"group": group, "version": version, "kind": object["kind"]});
        let kind =
            definitions.as_object().unwrap().iter().find(|(_, one)| one["x-kubernetes-group-version-kind"][0] == gvk);
        let (Some((name, _)), mut fields) = (kind, Vec::new()) else { continue };
        required(definitions, &json!({"$ref": name}), &object, "", &mut fields);
        fields.retain(|(field, _)| tried.insert((name.clone(), field.clone())));
        for (_, pointer) in fields {
            let (mut without, (parent, key)) = (object.clone(), pointer.rsplit_once('/').unwrap());
            without.pointer_mut(parent).unwrap().as_object_mut().unwrap().shift_remove(key);
            taken.extend(created(&server, &without).is_ok().then_some(without));
        }
    }
    let fields = BTreeSet::from_iter(tried.iter().map(|(_, field)| field));
    println!("{} required fields were dropped, and the server took {} objects without one", fields.len(), taken.len());
    assert!(taken.len() > 20);
    for answer in vetted(&taken, &[]) {
        if let Answer::Refused(error) = answer {
            panic!("{error}");
        }
    }
}

/// A schedule in which one field is a list of values, ranges and steps, many of them near a bound.
fn schedule(rng: &mut Rng) -> String {
    const NUMBERS: [&str; 16] =
        ["0", "1", "5", "6", "7", "09", "12", "13", "23", "24", "31", "32", "59", "60", "*", "?"];
    const NAMES: [&str; 7] = ["SUN", "mon", "Fri", "sat", "jan", "DEC", "abc"];
    let part = |rng: &mut Rng| {
        let values = if rng.u8(..4) == 0 { &NAMES[..] } else { &NUMBERS[..] };
        let ends = Vec::from_iter((0..rng.usize(1..3)).map(|_| values[rng.usize(..values.len())]));
        ends.join("-") + ["", "", "", "/2", "/0"][rng.usize(..5)]
    };
    let mut fields = ["*"; 5].map(str::to_owned);
    fields[rng.usize(..5)] = Vec::from_iter((0..rng.usize(1..3)).map(|_| part(rng))).join(",");
    fields.join(" ")
}

#[test]
#[ignore = "needs kube-apiserver: run `make differential`"]
fn a_cron_schedule_gets_the_servers_verdict() {
    let (server, mut rng) = (Server::start(), Rng::with_seed(setting("SEED", 1)));
    let pod = json!({"spec": {"restartPolicy": "Never", "containers": [{"name": "a", "image": "a"}]}});
    let job = |index: usize| {
        let spec = json!({"schedule": schedule(&mut rng), "jobTemplate": {"spec": {"template": pod}}});
        json!({"apiVersion": "batch/v1", "kind": "CronJob", "metadata": {"name": format!("n{index}")}, "spec": spec})
    };
    let jobs = Vec::from_iter((0..1500).map(job));
    let (mut valid, mut wrong) = (0, Vec::new());
    for (job, answer) in jobs.iter().zip(vetted(&jobs, &[])) {
        let is_valid = server.post("/apis/batch/v1/namespaces/default/cronjobs?dryRun=All", job).0 == 201;
        valid += usize::from(is_valid);
        if is_valid == matches!(answer, Answer::Refused(_)) {
            wrong.push(format!("{} is valid: {is_valid}", job["spec"]["schedule"]));
        }
    }
    assert_eq!(wrong.join("\n"), "");
    assert!(valid > 200, "only {valid} are valid");
}

#[test]
#[ignore = "needs kube-apiserver: run `make differential`"]
fn objects_that_combine_fields_get_the_servers_verdict() {
    let server = Server::start();
    let cases = yaml(include_str!("../cases/combined.yaml"));
    let pod = |spec: &Value| json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "spec": spec});
    let stateful = |spec: &Value| {
        let mut set = yaml(
            "{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: a}, spec: {selector: {matchLabels: {a: b}},
              volumeClaimTemplates: [{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data},
                spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}}",
        );
        set["spec"]["template"] = json!({"metadata": {"labels": {"a": "b"}}, "spec": spec});
        set
    };
    let widget = |schema: &Value| crd("Widget", schema);
    let project = Project::new();
    let swagger = shared("data/k8s/swagger-1.34.json");
    project.ok(&format!("generate {swagger} --kubernetes-version 1.34 --complete --compact --name m --out m"));
    for (list, is_valid) in [("valid", true), ("invalid", false)] {
        let all = |key: &str| cases[list][key].as_array().unwrap().iter();
        let built_in = all("pods").map(pod).chain(all("stateful").map(stateful)).chain(all("objects").cloned());
        let built_in = Vec::from_iter(built_in);
        for object in built_in.iter().cloned().chain(all("schemas").map(widget)) {
            let answer = created(&server, &object);
            assert_eq!(answer.is_ok(), is_valid, "{object}\n{answer:?}");
            let is_refused = matches!(vetted(std::slice::from_ref(&object), &[])[0], Answer::Refused(_));
            assert_eq!(is_refused, !is_valid, "{object}");
        }
        let instances = Vec::from_iter(built_in.iter().map(|object| (schema_of(object), object.clone())));
        for (object, verdict) in built_in.iter().zip(project.verdicts(&instances)) {
            assert_eq!(verdict.as_ref().ok(), is_valid.then_some(object), "{object}\n{verdict:?}");
        }
    }
}

/// The server's answer to a dry run of creating the object.
fn created(server: &Server, object: &Value) -> Result<(), Value> {
    let path = server.collection(object).ok_or("the server lacks the kind")? + "?dryRun=All&fieldValidation=Strict";
    let (status, answer) = server.post(&path, object);
    if status == 201 { Ok(()) } else { Err(answer) }
}

/// The KCL schema of a built-in object, in the module `m`.
fn schema_of(object: &Value) -> String {
    let api_version = object["apiVersion"].as_str().unwrap();
    let (group, version) = api_version.split_once('/').unwrap_or(("core", api_version));
    format!("m.api.{}.{version}.{}", group.trim_end_matches(".k8s.io"), object["kind"].as_str().unwrap())
}

/// Kinds differ in what they demand of metadata, and a template's is held to less than an object's.
#[test]
#[ignore = "needs kube-apiserver: run `make differential`"]
fn finalizers_and_owners_get_the_servers_verdict_in_every_kind() {
    let server = Server::start();
    let mut samples = BTreeMap::new();
    for object in valid_objects() {
        let kind = format!("{} {}", object["apiVersion"], object["kind"]);
        if !samples.contains_key(&kind) && created(&server, &object).is_ok() {
            samples.insert(kind, object);
        }
    }
    let mut objects = Vec::new();
    for (sample, place) in samples.values().flat_map(|one| [(one, "/metadata"), (one, "/spec/template/metadata")]) {
        for (name, value) in [("finalizers", json!(["bare"])), ("ownerReferences", json!([{"uid": "a"}]))] {
            let mut object = sample.clone();
            let Some(metadata) = object.pointer_mut(place) else { continue };
            metadata[name] = value;
            objects.push(object);
        }
    }
    assert!(objects.len() > 100, "{}", objects.len());
    for (object, answer) in objects.iter().zip(vetted(&objects, &[])) {
        assert_eq!(matches!(answer, Answer::Refused(_)), created(&server, object).is_err(), "{object}");
    }
}

#[test]
#[ignore = "needs kube-apiserver: run `make differential`"]
fn a_job_may_turn_manual_but_not_back() {
    let server = Server::start();
    let pod = json!({"restartPolicy": "Never", "containers": [{"name": "a", "image": "a"}]});
    let job = |name: &str, is_manual: bool| {
        let selector = (name == "manual").then(|| json!({"matchLabels": {"a": "b"}}));
        let mut spec =
            json!({"manualSelector": is_manual, "template": {"metadata": {"labels": {"a": "b"}}, "spec": pod}});
        spec.as_object_mut().unwrap().extend(selector.map(|selector| ("selector".to_owned(), selector)));
        json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": name}, "spec": spec})
    };
    for (name, was_manual) in [("manual", true), ("generated", false)] {
        let (old, new) = (job(name, was_manual), job(name, !was_manual));
        let collection = server.collection(&old).unwrap();
        server.apply(&collection, &old, false).unwrap();
        assert_eq!(server.apply(&collection, &new, true).is_err(), was_manual, "{name}");
        assert_eq!(matches!(vetted(&[new], &[old])[0], Answer::Refused(_)), was_manual, "{name}");
    }
}
