"""The words on generated pages."""

import re
import string

from paraph.training.locator.dice import Dice

#: Printed words that ask for a signature, or that come just before one in a letter.
CUE = re.compile(
    r"(?i)\bsign(atures?|ed|atory)?\b|sincerely|regards|faithfully|truly|unterschrift|\bfirma\b"
    r"|assinatura|handtekening|witness"
)

#: Printed words that name a field for something else.
CAPTION = re.compile(
    r"(?i)\b((sur)?name|dated?|datum|nombre|add?resse?|city|town|street|place|phone|number|birth"
    r"|occupation|amount|notes?|comments|e-mail|postcode|employer|reference|nationality|title"
    r"|position|designation|print(ed)?|pay(ee)?|order|sum|memo|dollars|rupees)\b"
)

SIGN_HERE = (
    "Signature", "Signature", "Signature", "Signed", "Authorised signatory", "Sign here", "X",
    "Signature of applicant", "Witness", "Authorized Signature", "Customer signature", "MP",
    "Applicant's signature", "Witness signature", "Signature of voter", "Please sign above", "By",
    "Account holder", "Signed by", "Your signature", "Signature(s)", "Employee Signature",
    "Unterschrift", "Firma", "Assinatura", "Handtekening", "Signature du client", "Approved by",
)  # fmt: skip
CLOSINGS = (
    "Yours sincerely,", "Sincerely,", "Regards,", "Kind regards,", "Best regards,", "Yours truly,",
    "Yours faithfully,", "Sincerely yours,", "Thank you,", "Respectfully,", "Cordialement,",
)  # fmt: skip
PAY = ("Pay", "PAY TO THE ORDER OF", "Pay to", "Payee")
ON_CHEQUES = (*PAY, "Memo", "The sum of", "Dollars", "Rupees")

#: Labels of other fields, with how many words go in each; 0 stands for figures.
FIELDS = (
    ("Name", 2), ("Full name", 3), ("Address", 4), ("City", 1), ("Date", 0), ("Phone", 0),
    ("Account number", 0), ("Date of birth", 0), ("Occupation", 1), ("Amount", 0), ("Notes", 5),
    ("Surname", 1), ("First name", 1), ("E-mail", 2), ("Postcode", 0), ("Employer", 2),
    ("Reference", 0), ("Town", 1), ("Comments", 5), ("Name of applicant", 2), ("Street", 3),
    ("Nationality", 1), ("Datum", 0), ("Nombre", 2), ("Adresse", 3), ("Designation", 1),
)  # fmt: skip
BESIDE_SIGNATURE = (
    ("Date", 0), ("Date", 0), ("Date", 0), ("Dated", 0), ("Print name", 2), ("Name", 2),
    ("Printed name", 2), ("Place", 1), ("Title", 1), ("Date signed", 0), ("Position", 1),
)  # fmt: skip

_PROSE = (
    "the of and to in that is for with as by on be at this from or which shall any all we you your "
    "our account bank payment agreement hereby authorise declare information provided true correct "
    "terms conditions please return form within thirty days customer holder application voter "
    "ballot county registered notice enclosed request regarding following services period, "
    "property. insurance (see below) 2019 14/03 No. 4471 $250.00 Ltd, Section I Dear Mr Office "
    "Street National First Union Trust Company Manager Director Jackson Wright Quigley e-mail: "
    "Single nature design Security Statement Figure Since Records future Summary Registered"
)
_HANDWRITTEN = (
    "John Maria Smith Lee Garcia Peter Anna Kumar Jones Miller Olga Ahmed Chen Brown Acme Ltd "
    "One Two Three five seven eight nine twenty forty fifty hundred thousand and only dollars "
    "rent invoice March July October High Street Road Park London Springfield teacher yes"
)
_FIGURES = (
    "##/##/####", "#.##.##", "##-##-##", "#,###.##", "###.##", "#### ####", "#/#/##", "####-##-##",
    "###", "$###.##",
)  # fmt: skip


def prose(dice: Dice, words: int) -> str:
    chosen = [_or_made_up(dice, word) for word in dice.choices(_PROSE.split(), k=words)]
    if words > 8 and dice.chance(0.06):
        chosen[dice.randrange(words)] = dice.choice(["signature", "signed", "sign"])
    return " ".join(chosen)


def any_label(dice: Dice) -> str:
    others = (
        dice.choice([*dict(FIELDS + BESIDE_SIGNATURE), *ON_CHEQUES, "Date", "Name"]),
        prose(dice, 2).capitalize(),
    )
    label = dice.choices([dice.choice(SIGN_HERE), dice.choice(CLOSINGS), *others], [4, 1, 3, 2])[0]
    return (label.upper() if dice.chance(0.25) else label) + dice.choice(["", ":"])


def entry(dice: Dice, words: int) -> str:
    """What someone writes in a field: some words, or figures if `words` is 0."""
    if not words:
        return figures(dice)
    return " ".join(_or_made_up(dice, each) for each in dice.choices(_HANDWRITTEN.split(), k=words))


def name(dice: Dice) -> str:
    first, last = (_made_up(dice).title() for _ in range(2))
    return dice.choice([f"{first} {last}", f"{first[0]}. {last}", f"{first} {last[1]}. {last}"])


def figures(dice: Dice) -> str:
    return "".join(dice.choice(string.digits) if c == "#" else c for c in dice.choice(_FIGURES))


def _or_made_up(dice: Dice, word: str) -> str:
    if dice.chance(0.75):
        return word
    return _made_up(dice).title() if word[0].isupper() else _made_up(dice)


def _made_up(dice: Dice) -> str:
    syllables = range(dice.randint(2, 4))
    word = "".join(
        dice.choice("bcdfghjklmnnprrsssttvwy") + dice.choice("aeeiou") for _ in syllables
    )
    return word[dice.randint(0, 1) :] + dice.choice(["", "n", "s", "t", "ng", "ll"])
