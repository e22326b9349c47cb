"""Runs a KCL program with KCL's Python package (pip install kcl-lib), for those who lack the kcl command.

    python3 run.py FOLDER                 like `kcl run` in the folder, with the dependencies of its kcl.mod
    python3 run.py FILE.k NAME=FOLDER...  like `kcl run FILE.k -E NAME=FOLDER`
"""

import re
import sys
from pathlib import Path

from kcl_lib import api


def run(program: Path, modules: list[str]) -> str:
    kcl = api.API()
    packages = [api.ExternalPkg(pkg_name=name, pkg_path=path) for name, path in (one.split("=", 1) for one in modules)]
    files = [program]
    if program.is_dir():
        files = sorted(program.glob("*.k"))
        packages += kcl.update_dependencies(api.UpdateDependenciesArgs(manifest_path=str(program.resolve()))).external_pkgs
    result = kcl.exec_program(api.ExecProgramArgs(k_filename_list=[str(file) for file in files], external_pkgs=packages))
    if result.err_message:
        raise RuntimeError(result.err_message)
    return result.yaml_result


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    try:
        print(run(Path(sys.argv[1]), sys.argv[2:]))
    except Exception as error:
        sys.exit(re.sub(r"\x1b\[[0-9;]*m", "", str(error)).strip())
