"""The example's process: runs the last block, after the earlier ones whose names it uses."""

import ast
import builtins
import dis
import importlib.util
import inspect
import json
import os
import sys
import traceback
import types

from fallow_guard import SCRATCH, note


def source_of(path):
    """The code of a block, with the prompts and the output of an interactive session blanked out."""
    with open(path, encoding="utf-8-sig") as file:
        text = file.read()
    if not text.lstrip().startswith(">>>"):
        return text
    lines, is_code = [], False
    for line in text.splitlines():
        line = line.lstrip()
        is_code = line.startswith(">>>") or (is_code and (line == "..." or line.startswith("... ")))
        lines.append(line[4:] if is_code else "")
    return "\n".join(lines)


def compiled(block):
    return compile(source_of(block["path"]), block["path"], "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)


def names_of(code):
    """The globals that the code binds, those that it reads before binding them, and whether it imports *."""
    bound, free, has_star = set(), set(), False
    for step in dis.get_instructions(code):
        if step.opname in ("STORE_NAME", "STORE_GLOBAL"):
            bound.add(step.argval)
        elif step.opname in ("LOAD_NAME", "LOAD_GLOBAL") and step.argval not in bound:
            free.add(step.argval)
        has_star = has_star or "IMPORT_STAR" in step.opname or step.argrepr == "INTRINSIC_IMPORT_STAR"
    for inner in code.co_consts:
        if isinstance(inner, types.CodeType):
            free |= names_of(inner)[1] - bound
    return bound, free, has_star


def needed(blocks):
    """Going backwards, a block is needed if it binds a name that is still wanted. Also gives those left over."""
    last = compiled(blocks[-1])
    chosen, wanted = [(blocks[-1], last)], names_of(last)[1]
    for block in reversed(blocks[:-1]):
        try:
            code = compiled(block)
        except (SyntaxError, ValueError):
            continue
        bound, free, has_star = names_of(code)
        if wanted & bound or (has_star and wanted - set(dir(builtins))):
            chosen.append((block, code))
            wanted = (wanted - bound) | free
    return reversed(chosen), wanted


def leave_the_checkout(root, project):
    """Points editable installs at the copy."""

    def moved(path):
        real = os.path.realpath(path)
        is_installed = "site-packages" in real or real.startswith(os.path.realpath(sys.base_prefix) + os.sep + "lib")
        is_ours = (real + os.sep).startswith(root + os.sep) and not (real + os.sep).startswith(SCRATCH + os.sep)
        return project + real[len(root) :] if is_ours and not is_installed else path

    sys.path[:] = map(moved, sys.path)
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__") and hasattr(module, "MAPPING"):
            module.MAPPING.update({package: moved(path) for package, path in module.MAPPING.items()})


def has_package(name, folders):
    return any(os.path.exists(os.path.join(folder, name, "__init__.py")) for folder in folders)


def missing_package(error, folders):
    """The dependency whose absence caused an error. Libraries often raise an ImportError of their own for it."""
    while isinstance(error, ImportError):
        if isinstance(error, ModuleNotFoundError) and error.name:
            top = error.name.partition(".")[0]
            is_there = top in sys.modules or importlib.util.find_spec(top)
            is_metadata = type(error).__name__ == "PackageNotFoundError"
            return top if is_metadata or not (is_there or has_package(top, folders)) else None
        error = error.__cause__ or error.__context__
    return None


def report(error):
    ours = [__file__] + [sys.modules[name].__file__ for name in ["asyncio.base_events"] if name in sys.modules]
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__file__") in ours:
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames)


def main():
    with open(os.path.join(SCRATCH, "context.json"), encoding="utf-8") as file:
        context = json.load(file)
    root, plan = os.path.realpath(context["root"]), context["plan"]
    leave_the_checkout(root, context["project"])
    # Pickle, dataclasses and type hints look names up in this module.
    example = types.ModuleType("__main__")
    sys.modules["fallow_main"], sys.modules["__main__"] = sys.modules["__main__"], example
    loop = None
    try:
        blocks, unbound = needed(plan["blocks"])
        # Docs take the import of their own package for granted.
        for name in sorted(unbound - set(dir(builtins))):
            if has_package(name, [os.path.join(context["project"], folder) for folder in plan["roots"]]):
                setattr(example, name, importlib.import_module(name))
        for block, code in blocks:
            note(block=block["number"])
            example.__file__ = os.path.abspath(os.path.join(context["project"], block["path"]))
            sys.argv = [block["path"]]
            result = eval(code, vars(example))
            if code.co_flags & inspect.CO_COROUTINE:
                loop = loop or importlib.import_module("asyncio").new_event_loop()
                loop.run_until_complete(result)
    except Exception as error:
        package = missing_package(error, [os.path.join(root, folder) for folder in plan["roots"]])
        if package:
            note(obstacle=f"'{package}' is not installed: install the package that provides it in the project's .venv")
        paths = [block["path"] for block in plan["blocks"]]
        if isinstance(error, NameError) and traceback.extract_tb(error.__traceback__)[-1].filename in paths:
            note(undefined_name=getattr(error, "name", None))
        report(error)
        sys.exit(1)


if __name__ == "__main__":
    main()
