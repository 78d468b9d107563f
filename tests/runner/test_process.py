import shutil

from judge.runner.backends import native
from judge.toolchain.native import compiler_libraries, host_compiler


def test_the_worker_uses_the_compilers_own_cpp_library(judge_body, tmp_path, monkeypatch):
    """As with a g++ from conda or a module, whose library is newer than the system's."""
    copies = [shutil.copy(library, tmp_path) for library in compiler_libraries(host_compiler())]
    monkeypatch.setattr(native, "compiler_libraries", lambda _: copies)
    check = (
        "Dl_info at; dladdr((void*)&std::terminate, &at); "
        f'if (strstr(at.dli_fname, "{tmp_path}")) ADD();'
    )
    headers = "#include <dlfcn.h>\n#include <cstring>\n#include <exception>"
    assert judge_body(check, headers).verdict == "accepted"
