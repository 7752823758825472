"""The gallery and the sample output. `python -m tests.docs.generated` regenerates them."""

import re
import shutil
import tempfile
from pathlib import Path

import stepkey

ROOT = Path(__file__).parents[2]
GALLERY_HEADER = """# Gallery

One drawn question of each kind, with its solution as `stepkey make` writes it. For a kind's givens,
parts, levels and known mistakes, run `stepkey list KIND`.

"""


def render_markdown_files(*kinds, **options):
    """Return the text files that `stepkey.make` writes for `kinds`, keyed by relative path."""
    with tempfile.TemporaryDirectory() as output_directory:
        paths = stepkey.make(*kinds, seed=1, format="md", out=output_directory, **options).files
        return {
            path.relative_to(output_directory).as_posix(): path.read_text("utf-8")
            for path in paths
            if path.suffix != ".xlsx"
        }


def generate_files():
    """Return the text of the gallery, its figures and the sample, keyed by path under ROOT."""
    kinds = stepkey.list_kinds()
    gallery = render_markdown_files(*(kind["kind"] for kind in kinds), level="medium")
    questions = re.split(r"(?m)^## \d+\. .*\n", gallery["solutions.md"])[1:]
    index = "".join(f"- [`{kind['kind']}`](#{kind['kind']}): {kind['title']}\n" for kind in kinds)
    sections = "".join(
        f"## {kind['kind']}\n{text}" for kind, text in zip(kinds, questions, strict=True)
    )
    page = f"{GALLERY_HEADER}{index}\n{sections}"
    figures = {
        f"docs/{name}": text
        for name, text in gallery.items()
        if name.startswith("figures/") and name in page
    }
    sample = {f"output/sample/{name}": text for name, text in render_markdown_files().items()}
    return {"docs/gallery.md": page.rstrip() + "\n"} | figures | sample


if __name__ == "__main__":
    for directory in ("docs/figures", "output/sample"):
        shutil.rmtree(ROOT / directory, ignore_errors=True)
    for name, text in generate_files().items():
        (ROOT / name).parent.mkdir(parents=True, exist_ok=True)
        (ROOT / name).write_bytes(text.encode())
