"""The phrases command: phrase pairs from word alignment."""

from pathlib import Path
from typing import Annotated

from typer import Option

from encdec.base.errors import InputError
from encdec.cli.options import Aligned, Overwrite, Pairs, reads_files, say
from encdec.corpus import ReadOptions
from encdec.corpus.pairs import read_corpora
from encdec.store.disk import write_files


@reads_files
def phrases(
    out: Annotated[Path, Option(help="The TSV file to write: source, then target, most frequent first.")],
    pairs: Pairs = None,
    aligned: Aligned = None,
    max_words: Annotated[int, Option(help="The longest source phrase.")] = 5,
    min_count: Annotated[int, Option(help="Keep pairs seen at least this often.")] = 4,
    per_source: Annotated[int, Option(help="The most translations kept for one source.")] = 2,
    overwrite: Overwrite = False,
    *,
    reading: ReadOptions,
) -> None:
    """Word-align sentence pairs and write their frequent, clean phrase pairs."""
    from encdec.training.data.alignment import extract_phrases

    if out.exists() and not overwrite:
        raise InputError(f"{out} already exists. Choose another --out, or pass --overwrite.")
    rows = [pair for corpus in read_corpora(pairs, aligned, reading, say) for pair in corpus.pairs]
    table = extract_phrases(rows, max_words, min_count, per_source, say)
    if not table:
        raise InputError(
            f"No clean phrase pair was seen {min_count} times. Lower --min-count, or give more pairs."
        )
    write_files(out.parent, {out.name: "".join(f"{pair.source}\t{pair.target}\n" for pair in table)})
    say(f"Wrote {len(table):,} phrase pairs to {out}.")
