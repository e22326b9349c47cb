"""The real KCL compiler, for tests. It runs in a process of its own because it can crash.

    compiler.py run MAIN.k [NAME=MODULE_DIR]...   print the program's output as JSON, or fail with the message
    compiler.py each LIST.json [NAME=DIR]...      print the output or the message of each program in the list
    compiler.py resolve PROJECT_DIR               the same for main.k, with the dependencies of its kcl.mod
    compiler.py stream DIR [NAME=DIR]...          print the documents that the files at the top of DIR put out
    compiler.py style MODULE_DIR                  fail if the formatter would change, or the linter objects to, a file
    compiler.py hover PACKAGE_DIR                 print the descriptions that an editor would show
    compiler.py defaults PACKAGE_DIR              print the defaults that `kcl doc` would show
"""

import json
import re
import shutil
import sys
import tempfile
from pathlib import Path

import kcl_lib.api as api

kcl = api.API()
# Its name up to 0.11.
ExecArguments = getattr(api, "ExecProgramArgs", None) or api.ExecProgram_Args


def execute(main, packages):
    result = kcl.exec_program(ExecArguments(k_filename_list=[str(main)], external_pkgs=packages))
    if result.err_message:
        raise RuntimeError(result.err_message)
    return json.loads(result.json_result or "{}")


def packages(modules):
    return [api.ExternalPkg(pkg_name=name, pkg_path=path) for name, path in (one.split("=", 1) for one in modules)]


def message(error):
    return re.sub(r"\x1b\[[0-9;]*m", "", str(error))


def run(main, *modules):
    return execute(main, packages(modules))


def each(programs, *modules):
    """One run for each program: after `runtime.catch` has caught a failure, the compiler's state is unreliable."""
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        for index, source in enumerate(json.loads(Path(programs).read_text(encoding="utf-8"))):
            main = Path(scratch, f"main{index}.k")
            main.write_text(source, encoding="utf-8")
            try:
                results.append(run(main, *modules))
            except Exception as error:
                results.append(message(error))
    return results


def resolve(project):
    found = kcl.update_dependencies(api.UpdateDependenciesArgs(manifest_path=project))
    return execute(Path(project, "main.k"), found.external_pkgs)


def stream(folder, *modules):
    files = [str(file) for file in sorted(Path(folder).resolve().glob("*.k"))]
    result = kcl.exec_program(ExecArguments(k_filename_list=files, external_pkgs=packages(modules)))
    if result.err_message:
        raise RuntimeError(result.err_message)
    # JSON, since KCL's YAML leaves some strings bare that YAML 1.1 reads otherwise. It has a line for each document.
    return [json.loads(line) for line in result.json_result.split("\n") if line]


def style(module):
    faults = []
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(module, Path(scratch, "module")))
        kcl.format_path(api.FormatPathArgs(path=f"{copy}/..."))
        for file in sorted(copy.rglob("*.k")):
            before = Path(module, file.relative_to(copy)).read_text(encoding="utf-8").split("\n")
            after = file.read_text(encoding="utf-8").split("\n")
            if before != after:
                at = next((i for i, pair in enumerate(zip(before, after)) if pair[0] != pair[1]), len(before) - 1)
                faults.append(f"{file.relative_to(copy)}:{at + 1}: {before[at:at + 2]} is formatted as {after[at:at + 2]}")
    for package in sorted({file.parent for file in Path(module).resolve().rglob("*.k")}):
        if "k8s_meta" not in "".join(file.read_text(encoding="utf-8") for file in package.glob("*.k")):
            faults += kcl.lint_path(api.LintPathArgs(paths=[str(file) for file in sorted(package.glob("*.k"))])).results
    if faults:
        raise RuntimeError("\n".join(faults[:20]))


def schemas_of(package):
    arguments = api.GetSchemaTypeMappingArgs(exec_args=api.ExecProgramArgs(k_filename_list=[package]))
    return kcl.get_schema_type_mapping(arguments).schema_type_mapping


def defaults(package):
    schemas = schemas_of(package)
    return {name: {key: value.default for key, value in schema.properties.items()} for name, schema in schemas.items()}


def hover(package):
    schemas = schemas_of(package)
    return {
        name: {"": schema.schema_doc, **{key: value.description for key, value in schema.properties.items()}}
        for name, schema in schemas.items()
    }


if __name__ == "__main__":
    try:
        command = {"run": run, "each": each, "resolve": resolve, "stream": stream, "style": style, "hover": hover, "defaults": defaults}[sys.argv[1]]
        print(json.dumps(command(*sys.argv[2:])))
    except Exception as error:
        print(message(error), file=sys.stderr)
        sys.exit(1)
