"""The fields of a generated page: labels, lines and boxes, and what is written in them."""

from paraph.training.locator import ornaments
from paraph.training.locator.canvas import Area, Canvas
from paraph.training.locator.wording import BESIDE_SIGNATURE, FIELDS, SIGN_HERE, prose

#: Where a label stands from its field.
BEFORE, BELOW, ABOVE = range(3)


def field(
    canvas: Canvas, label: str, area: Area, size: float, words: int | None, side: int = BEFORE
) -> None:
    """A label with a line or a box, filled in unless `words` is None."""
    dice = canvas.dice
    x, y, width, height = _labelled(canvas, label, area, size, side)
    if words is not None and dice.chance(0.07):
        canvas.text(prose(dice, words or 1), x + 6, y + height - 4, 1.2 * size, width)
    elif words is not None:
        canvas.write((x + 4, y, width - 8, height), words)


def signature_field(canvas: Canvas, area: Area, size: float, signed: bool, side: int) -> None:
    dice, (x, y, width, height) = canvas.dice, area
    between = dice.uniform
    label = dice.choice(SIGN_HERE) if dice.chance(0.93) else " "
    if side == BEFORE:  # the label takes no room from the signature
        reach = min(0.55 * size * len(label), x - 5, 0.6 * width)
        area = (x - reach, y, width + reach, height)
    x, y, width, height = _labelled(canvas, label, area, size, side)
    if signed:
        fill = between(0.65, 1.05)
        top = y + height * (1 - fill + between(-0.12, 0.25))
        canvas.sign((x + (1 - fill) * width * dice.random(), top, fill * width, fill * height))
    if dice.chance(0.1 if signed else 0.45):
        marks = [ornaments.stamp, ornaments.smudge, ornaments.stroke, ornaments.brand]
        mark = ornaments.stamp if signed else dice.choices(marks, [3, 6, 1, 1])[0]
        mark(canvas, x + dice.random() * width, y + height / 2, between(40, 140))
    elif not signed and dice.chance(0.15):
        canvas.text(prose(dice, 2).title(), x + 8, y + height - 6, size * between(1, 2.2), width)


def signing_block(canvas: Canvas, area: Area, size: float, signed: bool) -> float:
    """One or two signers' fields, side by side or one under another. Returns where they end."""
    dice, (left, y, room, high) = canvas.dice, area
    side, tall = dice.choice([BEFORE, BEFORE, BELOW, BELOW, ABOVE]), size * dice.uniform(1.3, 2.8)
    slots: list[tuple[str, int] | None] = [None, None] if dice.chance(0.25) else [None]
    slots += dice.sample(BESIDE_SIGNATURE, dice.choice([0, 1, 1, 1, 2]))
    if dice.chance(0.6):
        dice.shuffle(slots)
    columns = dice.choice([1, 2, 2, 2, 3 if side != BEFORE else 2])
    width = dice.uniform(130, max(min(340, room / columns - 30), 131))
    is_first, start = True, dice.choice([0, 0, columns - 1]) if len(slots) == 1 else 0
    for row in range(0, len(slots), columns):
        here = slots[row : row + columns]
        foot = y + (high if None in here else tall)
        if row and foot > canvas.height - 2 * size:
            break
        for column, slot in enumerate(here, start):
            x = left + column * room / columns
            if slot:
                words = slot[1] if dice.chance(0.9 if signed else 0.6) else None
                field(canvas, slot[0], (x, foot - tall, width, tall), size, words, side)
            else:
                indent = min(dice.uniform(50, 110), 0.35 * width) if side == BEFORE else 0
                place = (x + indent, foot - high, width - indent * (columns > 1), high)
                signature_field(
                    canvas, place, size, signed and (is_first or dice.chance(0.8)), side
                )
                is_first = False
        y = foot + size * dice.uniform(0.5 if side == BEFORE else 1.8, 3)
    return y


def blocks(canvas: Canvas, area: Area, size: float, is_letter: bool) -> float:
    """Fill the area with paragraphs, fields, tables and pictures, and return where they end."""
    dice, (left, y, room, height) = canvas.dice, area
    end, filled, tall = y + height, dice.chance(0.85), size * dice.uniform(1.3, 3.2)
    kinds = ["prose"] * 12 if is_letter else ["prose"] * 3 + ["fields"] * 7 + ["ticks"]
    side = dice.choice([BEFORE, BEFORE, BEFORE, BEFORE, BELOW, ABOVE])
    while (rows := min(dice.randint(1, 6), int((end - y) / (1.6 * tall + size)))) > 0:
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
            elif kind == "ticks":
                for x in (left, left + room / 2):
                    ornaments.tick_box(canvas, x, y, 1.2 * size)
                    canvas.text(prose(dice, 3), x + 2 * size, y + size, size, room / 2 - 3 * size)
            elif kind == "table":
                for x in (left, left + room / 3, left + room * 2 / 3):
                    canvas.frame((x, y, room / 3, step), 1)
                    if filled and columns == 2 and not is_letter:
                        canvas.write((x + 5, y, room / 3 - 10, tall), dice.randint(0, 2))
                    else:
                        canvas.text(prose(dice, 2), x + 5, y + tall * 0.8, size, room / 3 - 8)
            elif kind == "fields":
                for column in range(columns):
                    label, words = dice.choice(FIELDS)
                    place = (left + column * room / 2, y, room / columns - 20, tall)
                    is_filled = filled and dice.chance(0.9)
                    field(canvas, label, place, size, words if is_filled else None, side)
                y += size * (side != BEFORE)
            y += step
        y += size * dice.uniform(0.5, 2)
    return y


def _labelled(canvas: Canvas, label: str, area: Area, size: float, side: int) -> Area:
    """Print a label and a line or a box, and return the room that is left to write in."""
    dice, (x, y, width, height) = canvas.dice, area
    label = (label.upper() if dice.chance(0.25) else label) + dice.choice(["", ":"]) * (label > " ")
    if side == BEFORE:
        start = canvas.text(label, x, y + height - 2, size, 0.55 * width) + 6
        x, width = start, x + width - start
    else:
        indent = dice.choice([0, 0, dice.random() * max(width - 0.6 * size * len(label), 0)])
        level = y + height + 1.2 * size if side == BELOW else y + size * dice.uniform(-0.4, 1.1)
        level -= size * 1.6 * (side == BELOW and height > 60 and dice.chance(0.1))
        canvas.text(
            label, x + indent, min(level, y) if height < 45 and side == ABOVE else level, size
        )
    weight = dice.uniform(0.5, 2)
    if dice.chance(0.28):
        canvas.frame((x, y, width, height), weight)
    elif dice.chance(0.93):
        canvas.rule(x, y + height, width, weight, dice.choice([0, 0, 0, dice.uniform(3, 9)]))
    return x, y, width, height
