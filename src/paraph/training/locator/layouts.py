"""Made-up cheques, forms, letters and specimen sheets, about 1024 units along the long side."""

from paraph.scans.ink_paper import Plane
from paraph.training.locator import ornaments
from paraph.training.locator.canvas import Area, Canvas
from paraph.training.locator.stock import Dice, Stock, figures, prose

_SIGN_HERE = (
    "Signature", "Signature:", "Signed:", "SIGNATURE", "Authorised signatory", "Sign here", "X",
    "Signature of applicant", "Witness", "AUTHORIZED SIGNATURE", "Customer signature:", "MP",
)  # fmt: skip
_PAY = ("Pay", "PAY TO THE ORDER OF", "Pay to")
_FIELDS = (
    ("Name:", 2), ("Full name", 3), ("Address:", 4), ("City", 1), ("Date:", 0), ("Phone", 0),
    ("Account number", 0), ("Date of birth:", 0), ("Occupation", 1), ("Amount", 0), ("Notes", 5),
)  # fmt: skip


def cheque(dice: Dice, stock: Stock, zoom: float, signed: bool) -> Canvas:
    canvas = Canvas(dice, stock, 1024, height := dice.uniform(400, 510), zoom)
    between, size = dice.uniform, dice.uniform(12, 22)
    if dice.chance(0.85):
        ornaments.tint(canvas)
    for _ in range(dice.choice([0, 1, 1, 1, 2])):
        ornaments.pattern(canvas)
    if dice.chance(0.6):
        inset = between(4, 24)
        canvas.frame((inset, inset, 1024 - 2 * inset, height - 2 * inset), between(1, 5))
    left, right = between(35, 100), between(920, 990)
    ornaments.logo(canvas, left, between(20, 40), between(30, 70))
    canvas.text(prose(dice, 2).title(), left + 80, between(45, 60), between(16, 38))
    canvas.text(prose(dice, 4), left + 80, 84, 0.7 * size)
    canvas.text(figures(dice), right - 130, between(30, 50), size)
    filled, tall = dice.chance(0.88), between(24, 52)
    payee, words = height * between(0.34, 0.43), height * between(0.5, 0.58)
    amount, date = dice.choice([payee, payee, words]), dice.choice([right - 290, right - 290, 430])
    for label, x, end, y, count in (
        ("Date", date, date + 290, height * between(0.17, 0.25), 0),
        (dice.choice(_PAY), left, right - 260, payee, dice.randint(2, 3)),
        (dice.choice(["The sum of", "Rupees", " "]), left, right - 260, words, dice.randint(3, 7)),
        ("$", right - 230, right, amount, 0),
    ):  # fmt: skip
        _field(canvas, label, (x, y - tall, end - x, tall), size, count if filled else None)
    width, high, foot = between(190, 400), between(55, 135), height * between(0.76, 0.92)
    high = min(high, foot - words + 8)
    places = [right - width - dice.choice([0, 0, between(0, 160)]), left]
    if dice.chance(0.1):
        places.reverse()
    _signature_field(canvas, (places[0], foot - high, width, high), size, signed)
    if dice.chance(0.07):
        _signature_field(canvas, (places[1], foot - high, width, high), size, signed)
    else:
        memo = 2 if filled and dice.chance(0.45) else None
        _field(
            canvas, "Memo", (places[1], foot - 0.8 * tall, min(width, 330), 0.8 * tall), size, memo
        )
        if dice.chance(0.5):
            ornaments.logo(canvas, places[1], words + 12, between(20, 50))
            canvas.text(prose(dice, 2).upper(), places[1] + 60, words + 40, between(12, 26))
    if dice.chance(0.4):
        ornaments.logo(canvas, right - 30, words + 4, between(14, 28))
    code = " : ".join(figures(dice) for _ in range(3))
    canvas.text(code, left, min(foot + between(35, 60), height - 12), between(18, 30), 560)
    return canvas


def document(dice: Dice, stock: Stock, zoom: float, signed: bool, is_letter: bool) -> Canvas:
    """A form or a letter: blocks down the page, one of which is for signatures."""
    between = dice.uniform
    is_wide = dice.chance(0.15)
    shape = (1024, between(480, 790)) if is_wide else (between(700, 800), 1024)
    canvas = Canvas(dice, stock, shape[0], shape[1], zoom)
    size = between(13, 24) if is_wide else between(9, 18)
    if dice.chance(0.12):
        dice.choice([ornaments.tint, ornaments.pattern])(canvas)
    if dice.chance(0.06):
        ornaments.ruled_paper(canvas, between(20, 36), 1)
    left, y = between(35, 110), between(60, 110)
    room = canvas.width - 2 * left
    if dice.chance(0.7):
        ornaments.logo(canvas, left + dice.choice([0, room - 80]), y - 50, between(30, 90))
    canvas.text(prose(dice, 3).title(), left + 100, y, size * between(1.2, 2.2), room - 190)
    y += 50
    high = between(36, 115)
    foot = between(0.3 if dice.chance(0.3) else 0.65, 0.93) * canvas.height
    y = _blocks(canvas, (left, y, room, foot - high - y), size, is_letter)
    foot = max(foot if dice.chance(0.4) else 0, y + high + between(0, 30))
    width = between(130, min(340, room / 2))
    if is_letter:
        x = left + dice.choice([0, 0, room - width])
        canvas.text(dice.choice(["Yours sincerely,", "Regards,"]), x, foot - high, size)
        if signed:
            canvas.sign((x - 8, foot - high + between(-8, 8), width, high))
        for line in range(dice.randint(1, 2)):
            canvas.text(prose(dice, 2).title(), x, foot + size * (1 + 1.3 * line), size)
    else:
        x, other = dice.sample([left + between(0, 90), left + room - width], 2)
        _signature_field(canvas, (x, foot - high, width, high), size, signed)
        if abs(x - other) > width + 20 and dice.chance(0.3):
            _signature_field(
                canvas, (other, foot - high, width, high), size, signed and dice.chance(0.8)
            )
        elif abs(x - other) > width and dice.chance(0.7):
            tall = size * between(1.3, 2.4)
            _field(canvas, "Date", (other, foot - tall, width * 0.9, tall), size, 0)
    if dice.chance(0.35):
        y = foot + 4 * size
        _blocks(canvas, (left, y, room, dice.random() * (canvas.height - y)), size, is_letter)
    if dice.chance(0.4):
        canvas.text(prose(dice, 9), left, canvas.height - 25, 0.8 * size, room)
    for mark in (ornaments.stamp, ornaments.smudge):
        if dice.chance(0.15):
            mark(canvas, between(left, left + room), between(100, canvas.height), between(50, 150))
    return canvas


def sheet(dice: Dice, stock: Stock, zoom: float, signed: bool) -> Canvas:
    """Signatures in rows and columns, with or without a grid; at the least, one on bare paper."""
    between = dice.uniform
    shape = dice.sample([between(700, 800), 1024], 2)
    canvas = Canvas(dice, stock, shape[0], shape[1], zoom)
    rows, columns = dice.randint(1, 6), dice.randint(1, 3)
    left, top, weight = between(30, 110), between(80, 170), dice.choice([0, 1, 1, 2, 4])
    across, down = (canvas.width - 2 * left) / columns, (canvas.height - top - 50) / rows
    if not weight and dice.chance(0.5):
        ornaments.ruled_paper(canvas, between(20, 50), 1)
    if dice.chance(0.7):
        tall = between(16, 30)
        _field(
            canvas,
            "Name",
            (between(left, 450), top - 20 - tall, 260, tall),
            14,
            dice.choice([0, 2]),
        )
    width, high = min(between(90, 380), 0.8 * across), min(between(55, 200), 0.75 * down)
    for row in range(rows):
        for column in range(columns):
            x, y = left + column * across, top + row * down
            if weight:
                canvas.frame((x, y, across, down), weight)
            if signed and dice.chance(0.92):
                x += between(0.2, 0.8) * (across - width)
                canvas.sign((x, y + between(0.2, 0.8) * (down - high), width, high))
    return canvas


def close_up(dice: Dice, stock: Stock, signed: bool) -> tuple[Canvas, Plane, Plane]:
    """A signature among clutter, as the cleaner sees it.

    Returns the canvas, the same before it was signed, and the signature's cover across it.
    """
    canvas, between = Canvas(dice, stock, 512, 288, 1), dice.uniform
    width, high = between(260, 470), between(110, 230)
    x, y = between(10, 502 - width), between(10, 278 - high)
    size, weight = between(12, 44), between(0.8, 4.5)
    if dice.chance(0.35):
        ornaments.tint(canvas)
    if dice.chance(0.88):
        if dice.chance(0.3):
            ornaments.pattern(canvas, between(1.2, 2.6))
        if dice.chance(0.18):
            ornaments.ruled_paper(canvas, between(25, 90), between(1, 3))
        if dice.chance(0.6):
            dash = dice.choice([0, 0, 0, between(4, 20)])
            canvas.rule(
                x - between(0, 60),
                y + high * between(0.6, 1.05),
                width * between(0.9, 1.6),
                weight,
                dash,
            )
        if dice.chance(0.25):
            canvas.frame(
                (
                    x + between(-50, 25),
                    y + between(-40, 30),
                    width + between(-20, 80),
                    high + between(-30, 40),
                ),
                weight,
            )
        for _ in range(dice.choice([0, 1, 1, 2, 3, 5])):
            text = dice.choice(
                [dice.choice(_SIGN_HERE), prose(dice, dice.randint(1, 7)), figures(dice)]
            )
            level = dice.choice([between(-0.1, 0.2), between(0.9, 1.25), between(-0.3, 1.4)])
            canvas.text(text, between(-100, 400), y + high * level, size * between(0.7, 1.2))
        for mark, share in (
            (ornaments.stamp, 0.2),
            (ornaments.smudge, 0.08),
            (ornaments.logo, 0.1),
        ):
            if dice.chance(share if signed else 0.3):
                reach = 300 if mark is ornaments.stamp or not signed else 110
                mark(canvas, between(60, 450), between(30, 230), reach * between(0.35, 1))
        if not signed and dice.chance(0.3):
            canvas.text(prose(dice, 2).title(), between(0, 100), between(100, 200), between(40, 90))
    before = canvas.pixels.copy()
    across = 0 * before[..., 0]
    if signed:
        cover, (left, top, wide, tall) = canvas.sign((x, y, width, high))
        across[int(top) : int(top + tall), int(left) : int(left + wide)] = cover
    return canvas, before, across


def _blocks(canvas: Canvas, area: Area, size: float, is_letter: bool) -> float:
    """Fill the area with paragraphs, fields, tables and pictures, and return where they end."""
    dice, (left, y, room, height) = canvas.dice, area
    end, filled, tall = y + height, dice.chance(0.85), size * dice.uniform(1.3, 2.8)
    kinds = ["prose"] * (12 if is_letter else 3) + ["fields"] * (0 if is_letter else 7)
    while (rows := min(dice.randint(1, 6), int((end - y) / (1.6 * tall)))) > 0:
        kind, columns = dice.choice([*kinds, "table", "picture", "note"]), dice.choice([1, 1, 2])
        if kind == "picture":
            ornaments.picture(canvas, left + dice.random() * room / 2, y, room / 3, rows * tall)
            y += rows * tall + size
            continue
        step = size * dice.uniform(1.15, 1.7) if kind == "prose" else tall * dice.uniform(1.15, 1.6)
        for _ in range(rows):
            if kind == "prose":
                canvas.text(prose(dice, dice.choice([4, 22, 22, 22])), left, y + size, size, room)
            elif kind == "note" and filled and dice.chance(0.6):
                canvas.write((left, y, room, tall), dice.randint(2, 9))
            elif kind == "table":
                for x in (left, left + room / 3, left + room * 2 / 3):
                    canvas.frame((x, y, room / 3, step), 1)
                    if filled and columns == 2 and not is_letter:
                        canvas.write((x + 5, y, room / 3 - 10, tall), dice.randint(0, 2))
                    else:
                        canvas.text(prose(dice, 2), x + 5, y + tall * 0.8, size, room / 3 - 8)
            elif kind == "fields":
                for column in range(columns):
                    label, words = dice.choice(_FIELDS)
                    field = (left + column * room / 2, y, room / columns - 20, tall)
                    _field(
                        canvas, label, field, size, words if filled and dice.chance(0.9) else None
                    )
            y += step
        y += size * dice.uniform(0.5, 2)
    return y


def _field(canvas: Canvas, label: str, area: Area, size: float, words: int | None) -> None:
    """A label with a line or a box after it, filled in unless `words` is None."""
    dice, (left, y, width, height) = canvas.dice, area
    x = canvas.text(label, left, y + height - 2, size, width / 2) + 6
    area = (x, y, left + width - x, height)
    _line_or_box(canvas, area)
    if words is not None and dice.chance(0.07):
        canvas.text(prose(dice, words or 1), x + 6, y + height - 4, 1.2 * size, area[2])
    elif words is not None:
        canvas.write((x + 4, y, area[2] - 8, height), words)


def _signature_field(canvas: Canvas, area: Area, size: float, signed: bool) -> None:
    dice, (x, y, width, height) = canvas.dice, area
    between = dice.uniform
    _line_or_box(canvas, area)
    label, foot = dice.choice(_SIGN_HERE), y + height
    before = (x - 0.55 * size * len(label), foot)
    at = dice.choice(
        [before, (x + between(0, 60), foot + 1.2 * size), (x, foot + 1.2 * size), (x, y)]
    )
    canvas.text(label, *at, size)
    if signed:
        fill = between(0.65, 1.05)
        top = foot - fill * height + height * between(-0.12, 0.25)
        canvas.sign((x + (1 - fill) * width * dice.random(), top, fill * width, fill * height))
    if dice.chance(0.1 if signed else 0.45):
        mark = ornaments.stamp if signed or dice.chance(0.3) else ornaments.smudge
        mark(canvas, x + dice.random() * width, y + height / 2, between(40, 140))


def _line_or_box(canvas: Canvas, area: Area) -> None:
    dice, (x, y, width, height) = canvas.dice, area
    weight = dice.uniform(0.5, 2)
    if dice.chance(0.28):
        canvas.frame(area, weight)
    elif dice.chance(0.93):
        canvas.rule(x, y + height, width, weight, dice.choice([0, 0, 0, dice.uniform(3, 9)]))
