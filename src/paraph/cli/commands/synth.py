from pathlib import Path

import click

from paraph.cli import options

SOME, ANY = click.IntRange(1, 1000), click.IntRange(0, 1000)


@click.command()
@click.argument("folder", type=options.PATH, help="Where to write the images and their manifest.csv.")
@click.option("--signers", type=options.POSITIVE, default=10, metavar="N", help="How many signers to invent.")
@click.option("--genuine", type=SOME, default=12, metavar="N", help="Genuine signatures for each signer.")
@click.option("--skilled", type=ANY, default=6, metavar="N", help="Practised copies for each signer.")
@click.option("--simple", type=ANY, default=2, metavar="N", help="The name in other hands, for each signer.")
@click.option("--cheques", type=options.POSITIVE, metavar="N", help="Write an X9 cash letter and its accounts instead.")
@options.seed
def synth(folder: Path, signers: int, genuine: int, skilled: int, simple: int, cheques: int | None, seed: int) -> None:
    """Generate signatures and forgeries of invented people, or a day of their cheques."""
    if cheques:
        from paraph.synthesis.cash_letter import write_cash_letter

        path = write_cash_letter(folder, cheques=cheques, signers=signers, references=genuine, seed=seed)
        print(f"Wrote {cheques} cheques to {path}, and beside it {signers} signers' references and their mandates.")
        return

    from paraph.synthesis import write_corpus

    manifest = write_corpus(folder, signers=signers, genuine=genuine, skilled=skilled, simple=simple, seed=seed)
    print(f"Wrote {signers * (genuine + skilled + simple)} images of {signers} signers, listed in {manifest}.")
