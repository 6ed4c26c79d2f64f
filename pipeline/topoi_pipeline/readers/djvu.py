"""The XML in which DjVu keeps the text of its pages."""

from collections.abc import Iterator
from pathlib import Path

from topoi_pipeline.readers.markup import stream
from topoi_pipeline.readers.sheets import Block, Sheet


def sheets(path: Path) -> Iterator[Sheet]:
    for page in stream(path, "OBJECT"):
        sheet = Sheet()
        for paragraph in list(page.iter("PARAGRAPH")) or [page]:
            lines = [
                " ".join("".join(word.itertext()).strip() for word in line.iter("WORD")) or (line.text or "")
                for line in list(paragraph.iter("LINE")) or [paragraph]
            ]
            sheet.blocks.append(Block([" ".join(line.split()) for line in lines if line.strip()]))
        yield sheet
