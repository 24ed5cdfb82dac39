"""Typesets the demo's PDF, from two public-domain lyrics, in the layout of the guruguha.org anthology."""

from pathlib import Path

import pymupdf

TARGET = Path(__file__).parents[1] / "cli/grantha_cli/samples/guruguha.org/two-krithis.pdf"
PAGES = [
    """<h2>mahā gaṇapatiṁ manasā smarāmi</h2><p>rāgaṁ: nāṭa (36) &emsp; tāḷaṁ: ekam</p>
    <h4>pallavi</h4><p>mahā gaṇapatiṁ manasā smarāmi<br>vasiṣṭha vāmadevādi vandita</p>
    <h4>samaṣṭi caraṇam</h4><p>mahādeva sutaṁ guruguha nutaṁ<br>māra koṭi prakāśaṁ śāntam</p>
    <p>(madhyamakālasāhityam)<br>mahā kāvya nāṭakādi priyaṁ<br>mūṣika vāhana modaka priyam</p>""",
    """<h2>vātāpi gaṇapatiṁ bhaje'ham</h2><p>rāgaṁ: haṁsadhvani (29) &emsp; tāḷaṁ: ādi</p>
    <h4>pallavi</h4><p>vātāpi gaṇapatiṁ bhaje'haṁ<br>vāraṇāsyaṁ varapradaṁ śrī</p>
    <h4>anupallavi</h4><p>bhūtādi saṁsevita caraṇaṁ<br>bhūta bhautika prapañca bharaṇam</p>
    <p>(madhyamakālasāhityam)<br>vītarāgiṇaṁ vinata yoginaṁ<br>viśvakāraṇaṁ vighnavāraṇam</p>
    <h4>caraṇam</h4><p>purā kumbha saṁbhava munivara prapūjitaṁ trikoṇa madhyagataṁ<br>
    murāri pramukhādyupāsitaṁ mūlādhāra kṣetra sthitaṁ<br>
    parādi catvāri vāgātmakaṁ praṇava svarūpa vakratuṇḍaṁ<br>
    nirantaraṁ niṭila candrakhaṇḍaṁ nija vāmakara vidhṛtekṣudaṇḍam</p>
    <p>(madhyamakālasāhityam)<br>karāmbuja pāśa bījāpūraṁ kaluṣa vidūraṁ bhūtākāraṁ<br>
    harādi guruguha toṣita bimbaṁ haṁsadhvani bhūṣita herambam</p>""",
]

if __name__ == "__main__":
    with pymupdf.open() as document:
        for html in PAGES:
            document.new_page().insert_htmlbox((72, 72, 523, 770), html, css="* {font-family: noto-serif}")
        document.subset_fonts()
        document.ez_save(TARGET, no_new_id=True)
