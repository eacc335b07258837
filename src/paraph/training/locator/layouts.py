"""Made-up cheques, forms, letters and specimen sheets, about 1024 units along the long side."""

from paraph.training.locator import ornaments
from paraph.training.locator.canvas import Canvas
from paraph.training.locator.dice import Dice
from paraph.training.locator.fields import (
    ABOVE,
    BEFORE,
    BELOW,
    blocks,
    field,
    signature_field,
    signing_block,
)
from paraph.training.locator.stock import Stock
from paraph.training.locator.wording import CLOSINGS, PAY, any_label, figures, name, prose


def cheque(dice: Dice, stock: Stock, zoom: float, signed: bool) -> Canvas:
    canvas = Canvas(dice, stock, 1024, height := dice.uniform(400, 520), zoom)
    between, size = dice.uniform, dice.uniform(11, 22)
    if dice.chance(0.85):
        ornaments.tint(canvas)
    for _ in range(dice.choice([0, 1, 1, 1, 2])):
        ornaments.pattern(canvas)
    if dice.chance(0.5):
        inset = between(4, 24)
        canvas.frame((inset, inset, 1024 - 2 * inset, height - 2 * inset), between(1, 5))
    elif dice.chance(0.3):
        ornaments.border(canvas, between(10, 24))
    left, right = between(35, 100), between(920, 990)
    if dice.chance(0.12):
        ornaments.banner(canvas, 0, 0, dice.choice([1024, 500]), between(40, 70))
    ornaments.logo(canvas, left, between(20, 40), between(30, 70))
    canvas.text(prose(dice, 2).title(), left + 80, between(45, 60), between(16, 38))
    canvas.text(prose(dice, 4), left + 80, 84, 0.7 * size)
    canvas.text(figures(dice), right - 130, between(30, 50), size)
    filled, tall = dice.chance(0.88), between(24, 60)
    payee, words = height * between(0.32, 0.45), height * between(0.5, 0.6)
    amount, date = dice.choice([payee, payee, words]), dice.choice([right - 290, right - 290, 430])
    for label, x, end, y, count in (
        ("Date", date, date + 290, height * between(0.15, 0.25), 0),
        (dice.choice(PAY), left, right - 260, payee, dice.randint(2, 3)),
        (dice.choice(["The sum of", "Rupees", " "]), left, right - 260, words, dice.randint(3, 7)),
        ("$", right - 230, right, amount, 0),
    ):  # fmt: skip
        field(canvas, label, (x, y - tall, end - x, tall), size, count if filled else None)
    width, high, foot = between(170, 440), between(50, 135), height * between(0.74, 0.93)
    high = min(high, foot - words + 8)
    places = [right - width - dice.choice([0, 0, between(0, 120)]), left]
    if dice.chance(0.1):
        places.reverse()
    side = dice.choice([BELOW, BELOW, BELOW, BEFORE, ABOVE])
    signature_field(canvas, (places[0], foot - high, width, high), size, signed, side)
    if dice.chance(0.07):
        signature_field(canvas, (places[1], foot - high, width, high), size, signed, side)
    else:
        memo = 2 if filled and dice.chance(0.45) else None
        place = (places[1], foot - 0.8 * tall, min(width, 330), 0.8 * tall)
        field(canvas, dice.choice(["Memo", "For", "Re", "Note"]), place, size, memo)
        if dice.chance(0.5):
            ornaments.logo(canvas, places[1], words + 12, between(20, 60))
            canvas.text(prose(dice, 2).upper(), places[1] + 66, words + 40, between(12, 30), 300)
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
    if dice.chance(0.6):
        ornaments.logo(canvas, left + dice.choice([0, room - 80]), y - 50, between(30, 90))
    if dice.chance(0.15):
        ornaments.brand(canvas, left + between(150, room - 200), y - 10, between(70, 150))
    elif dice.chance(0.1):
        ornaments.banner(canvas, left + 100, y - 30, room - 190, between(20, 50))
    else:
        canvas.text(prose(dice, 3).title(), left + 100, y, size * between(1.2, 2.2), room - 190)
    y += 50
    high = between(36, 115 if dice.chance(0.85) else 160)
    foot = between(0.3 if dice.chance(0.3) else 0.65, 0.93) * canvas.height
    y = blocks(canvas, (left, y, room, foot - high - y), size, is_letter)
    top = max(foot - high if dice.chance(0.4) else 0, y + between(0, 30))
    if is_letter:
        width = between(130, min(340, room / 2))
        x = left + dice.choice([0, 0, room - width])
        canvas.text(dice.choice(CLOSINGS), x, top, size)
        if signed:
            canvas.sign((x - 8, top + between(-8, 8), width, high))
        for line in range(dice.randint(1, 2)):
            canvas.text(name(dice), x, top + high + size * (1 + 1.3 * line), size)
        y = top + high + 4 * size
    else:
        y = signing_block(canvas, (left, top, room, high), size, signed) + size
    if dice.chance(0.35):
        blocks(canvas, (left, y, room, dice.random() * (canvas.height - y)), size, is_letter)
    if dice.chance(0.4):
        canvas.text(prose(dice, 9), left, canvas.height - 25, 0.8 * size, room)
    for mark in (ornaments.stamp, ornaments.smudge):
        if dice.chance(0.15):
            mark(canvas, between(left, left + room), between(100, canvas.height), between(50, 150))
    return canvas


def sheet(dice: Dice, stock: Stock, zoom: float, signed: bool) -> Canvas:
    """Signatures in rows and columns, with or without a grid; at the least, one on bare paper."""
    between = dice.uniform
    shape = dice.sample([between(600, 800), 1024], 2)
    canvas = Canvas(dice, stock, shape[0], shape[1], zoom)
    rows, columns = dice.choice([1, 2, 2, 3, 3, 4, 5, 6, 8]), dice.randint(1, 3)
    left, top, weight = between(30, 110), between(20, 170), dice.choice([0, 0, 1, 1, 2, 4])
    across, down = (canvas.width - 2 * left) / columns, (canvas.height - top - 50) / rows
    if not weight and dice.chance(0.4):
        ornaments.ruled_paper(canvas, between(20, 50), 1)
    if top > 70 and dice.chance(0.8):
        tall = between(16, 30)
        place = (between(left, 350), top - 20 - tall, 260, tall)
        field(
            canvas, dice.choice(["Name", "Specimen signatures of"]), place, 14, dice.choice([0, 2])
        )
    width, high = min(between(90, 420), 0.85 * across), min(between(55, 220), 0.8 * down)
    is_numbered = dice.chance(0.25)
    for row in range(rows):
        for column in range(columns):
            x, y = left + column * across, top + row * down
            if weight:
                canvas.frame((x, y, across, down), weight)
            if is_numbered:
                canvas.text(f"{row * columns + column + 1}.", x + 5, y + 18, 13)
            if signed and dice.chance(0.92):
                x += between(0.2, 0.8) * (across - width)
                canvas.sign((x, y + between(0.2, 0.8) * (down - high), width, high))
    return canvas


def labels(dice: Dice, stock: Stock, zoom: float) -> Canvas:
    """Nothing but labels, so that a cue can be told by its letters alone."""
    canvas, y = Canvas(dice, stock, 400, 240, zoom), 0.0
    while (y := y + 1.8 * (size := dice.scale(9, 22))) < canvas.height:
        x, canvas.font = dice.uniform(0, 40), dice.choice(stock.fonts.printed)
        while x < canvas.width - 40:
            x = canvas.text(any_label(dice), x, y, size, canvas.width - x) + dice.uniform(10, 50)
        if dice.chance(0.3):
            canvas.rule(dice.uniform(0, 200), y + 3, 200, 1)
    return canvas
