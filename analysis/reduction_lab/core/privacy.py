"""Taking paths out of what a run stores. A path outside the checkout may hold a person's name."""

import re
import shlex

HIDDEN = "<path>"
TAKE_A_PATH = ("-I", "-L", "-isystem", "-iquote", "-idirafter", "-include")


def flags_without_paths(flags: str) -> str:
    try:
        words = shlex.split(flags)
    except ValueError:  # an open quotation mark leaves no way to tell where a path ends
        return HIDDEN
    shown: list[str] = []
    for word in words:
        option = next((option for option in TAKE_A_PATH if word.startswith(option)), "")
        if shown[-1:] and shown[-1] in TAKE_A_PATH:
            word = HIDDEN
        elif option and word != option:
            word = option + HIDDEN
        elif re.search(r"[/~@\\]", word):
            word = "".join(re.findall(r"^-[\w-]+=", word)) + HIDDEN
        shown.append(word)
    return " ".join(shown)


def without_paths(text: str) -> str:
    """Tools quote whole paths. Only a source's name and line are kept, as in `sum.cu:9`."""
    folders = r"(?<![\w:/])(?:~|\.\.)?/(?:[^/\n:]+/)+"
    text = re.sub(folders + r"(?=[^/\s:]+\.\w+[:(]\d)", "", text)
    return re.sub(folders + r"[^\n:'\"`),]*", HIDDEN, text)
