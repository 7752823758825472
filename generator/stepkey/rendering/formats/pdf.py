"""PDF output. Large documents are compiled in batches, as Typst needs over 10 MB per paper."""

import math
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from io import BytesIO
from itertools import accumulate, chain, groupby, islice
from tempfile import TemporaryFile
from typing import NamedTuple

lazy from pikepdf import Object, Pdf

from stepkey.document.notations import quote_typst_string
from stepkey.rendering.context import Files, RenderContext
from stepkey.rendering.documents import Document, SheetFormat, render_documents
from stepkey.rendering.formats.typesetting import (
    THREAD_COUNT,
    compile_typst,
    create_typst_pool,
    evict_typst_cache,
)
from stepkey.rendering.text.markup import TYPST
from stepkey.storage.spool import read_chunks

SHEET_FORMAT = SheetFormat(__name__, "typ/{}.typ", TYPST)
# The sizes below are in reference sheets, which have up to this many questions.
REFERENCE_QUESTION_COUNT = 10
BATCH_SIZE, KEY_BATCH_SIZE = 5, 60
MAX_UNBATCHED_SIZE = 120  # The largest total size that fits in memory.
BATCH_GROUP_SIZE = min(THREAD_COUNT, 4) * BATCH_SIZE


class _Batch(NamedTuple):
    """A range of a document's papers that Typst compiles in one call."""

    document: Document
    has_next: bool  # Whether another batch follows in the same file.

    @property
    def weight(self) -> float:
        return min(_estimate_document_size(self.document), BATCH_SIZE)

    def compile_pdf(self) -> bytes:
        source = self.document.stream_text(string=quote_typst_string, more=self.has_next)
        return compile_typst("".join(source), self.document.context.templates)


def build_documents(context: RenderContext) -> list[Document]:
    """Return the worksheet, the key and the solutions in Typst markup."""
    return render_documents(context, SHEET_FORMAT)


def render_files(documents: list[Document]) -> Files:
    """Yield one .pdf file per document."""
    fits_in_memory = sum(map(_estimate_document_size, documents)) <= MAX_UNBATCHED_SIZE
    batches_by_document = [_split_into_batches(document, fits_in_memory) for document in documents]
    batches = list(chain.from_iterable(batches_by_document))
    with create_typst_pool() as pool:
        results = _compile_batches([batches] if fits_in_memory else _group_batches(batches), pool)
        pdfs = (next(results) for _ in documents[0].context.report_progress(batches, "typesetting"))
        for document, document_batches in zip(documents, batches_by_document, strict=True):
            parts = islice(pdfs, len(document_batches))
            yield (
                f"{document.path}.pdf",
                parts if len(document_batches) == 1 else _merge_pdfs(parts),
            )


def _estimate_sheet_size(document: Document) -> float:
    """Return the size of one sheet in reference sheets, and at least 1."""
    return max(len(document.context.record.papers[0].items) / REFERENCE_QUESTION_COUNT, 1)


def _estimate_document_size(document: Document) -> float:
    return len(document.sheets) * _estimate_sheet_size(document)


def _split_into_batches(document: Document, fits_in_memory: bool) -> list[_Batch]:
    paper_count = len(document.sheets)
    max_size = KEY_BATCH_SIZE if document.name == "key" else BATCH_SIZE
    papers_per_batch = (
        paper_count if fits_in_memory else math.ceil(max_size / _estimate_sheet_size(document))
    )
    return [
        _Batch(
            document.slice_papers(start, papers_per_batch), start + papers_per_batch < paper_count
        )
        for start in range(0, paper_count, papers_per_batch)
    ]


def _group_batches(batches: list[_Batch]) -> Iterator[list[_Batch]]:
    """Yield consecutive groups of batches, each weighing about `BATCH_GROUP_SIZE`."""
    offsets = accumulate((batch.weight for batch in batches), initial=0.0)
    for _, group in groupby(
        zip(offsets, batches, strict=False), key=lambda pair: pair[0] // BATCH_GROUP_SIZE
    ):
        yield [batch for _, batch in group]


def _compile_batches(groups: Iterable[list[_Batch]], pool: Executor) -> Iterator[bytes]:
    """Yield each batch's PDF in order, and evict Typst's cache between `groups`."""
    for group_index, group in enumerate(groups):
        if group_index:
            evict_typst_cache()
        # Solutions take longest, so they start first.
        futures = [pool.submit(batch.compile_pdf) for batch in reversed(group)]
        yield from (future.result() for future in reversed(futures))


def _merge_pdfs(batches: Iterator[bytes]) -> Iterator[bytes]:
    """Yield the concatenation of the PDFs in `batches`, in chunks.

    Each batch except the last ends with a placeholder for the next one's first page, which is
    removed.
    """
    with Pdf.open(BytesIO(next(batches))) as merged, TemporaryFile() as file:
        page_tree = merged.Root.Pages  # Adding through `merged.pages` takes quadratic time.
        for batch in batches:
            del page_tree.Kids[-1]
            shared_objects: dict[bytes, Object] = {}  # Sharing these saves 35 MB on 3,000 papers.
            with Pdf.open(BytesIO(batch)) as batch_pdf:
                for page in [merged.copy_foreign(page.obj) for page in batch_pdf.pages]:
                    for key in ("/MediaBox", "/Resources"):
                        page[key] = shared_objects.setdefault(page[key].unparse(), page[key])
                    page.Parent = page_tree
                    page_tree.Kids.append(page)
        page_tree.Count = len(page_tree.Kids)
        merged.save(file, deterministic_id=True)
        yield from read_chunks(file, 0, file.tell())
