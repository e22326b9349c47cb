//! What KCL says when it refuses an object.

use crate::{
    assert_has,
    harness::{COMPILERS, CRDS, Project, decoded, yaml},
};

const SWAGGER: &str = include_str!("../golden/inputs/swagger.yaml");

/// The message of each compiler. The object travels encoded, so that no quoted line of the program holds its values.
fn refusals(project: &Project, schema: &str, object: &str) -> Vec<String> {
    let objects = [(schema.to_owned(), yaml(object))];
    assert!(!decoded(&objects[0].1).contains(' '));
    COMPILERS.iter().map(|version| project.verdicts_of(version, &objects).remove(0).unwrap_err()).collect()
}

#[test]
fn the_offending_value_is_shown_with_its_key() {
    let job = "{containers: [{name: a, limits: {cpu: '1', memory: 512MB}}]}";
    for message in refusals(&Project::with_module(SWAGGER, ""), "m.api.batch.v1.Job", job) {
        assert_has!(message, "containers[0].limits.memory: must be a quantity, such as 500m or 2Gi, got \"512MB\"");
    }
    for message in refusals(&Project::with_module(SWAGGER, "--nested-checks"), "m.api.batch.v1.Job", job) {
        assert_has!(message, "got '512MB', under the key 'memory'");
    }
    let (project, proxy) = (Project::with_module(CRDS, ""), "m.net_example_com.v1.HTTPProxy");
    for (spec, shown) in [
        ("{hosts: [fine, 'Not {} fine'], routes: []}", "hosts[1]: must match ^[a-z0-9.-]+$, got \"Not {} fine\""),
        ("{routes: [{port: 70000}]}", "routes[0].port: must be at most 65535, got 70000"),
        ("{routes: [{port: 1}, {port: 1}]}", "routes[1]: must not hold two items with the same port"),
    ] {
        refusals(&project, proxy, &format!("{{spec: {spec}}}")).iter().for_each(|message| assert_has!(message, shown));
    }
}

#[test]
fn secrets_and_passwords_are_not_shown() {
    for flags in ["", "--nested-checks"] {
        let secret =
            refusals(&Project::with_module(SWAGGER, flags), "m.api.core.v1.Secret", "{data: {token: hunter2!}}");
        secret.iter().for_each(|message| assert_has!(message, "must be base64", "token"));
        let password =
            refusals(&Project::with_module(CRDS, flags), "m.net_example_com.v1.Tunnel", "{spec: {password: hunter2}}");
        password.iter().for_each(|message| assert_has!(message, "password: must have at least 8 characters"));
        assert!(secret.iter().chain(&password).all(|message| !message.contains("hunter2")));
    }
}

#[test]
fn no_check_is_quoted_for_a_missing_or_unknown_attribute_or_a_wrong_type() {
    let project = Project::with_module(SWAGGER, "");
    for (job, blamed) in [
        ("{metadata: {name: a}, containers: [{limits: {}}]}", "'name'"),
        ("{metadata: {nme: a}, containers: []}", "nme"),
        ("{metadata: {name: a}, containers: [{name: 1}]}", "got int"),
    ] {
        for message in refusals(&project, "m.api.batch.v1.Job", job) {
            assert!(message.contains(blamed) && !message.contains("must "), "{message}");
        }
    }
}
