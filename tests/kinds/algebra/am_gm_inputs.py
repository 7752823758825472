"""Samplers of user input: rearranged school problems and arbitrary ones."""

from random import Random


def sample_school_problem(rng: Random):
    """Return the givens of a problem that AM-GM solves."""
    x, y, z = rng.choice(["xyz", "abc", "pqr", "stu"])
    a, b, c, d = (rng.choice([1, 2, 3, 4, 5, 6, 8, 9, 12, 16, 25, 0.5, 2.5]) for _ in "abcd")
    h, k = rng.randint(1, 6), rng.randint(1, 9)

    def join_shuffled(*terms):
        return " + ".join(rng.sample(terms, len(terms)))

    forms = [
        (join_shuffled(f"{a}{x}", f"{b}/{x}", f"{k}"),),
        (join_shuffled(f"{x}/{a}", f"{b}/({c}{x})"),),
        (f"({a}{x}^2 + {k}{x} + {b})/({c}{x})",),
        (f"({x} + {a})({x} + {b})/{x}",),
        (f"({a}{x} + {b})({c} + {d}/{x})",),
        (join_shuffled(f"{a}{x}", f"{b}/({x} - {h})"), f"{x} > {h}"),
        (join_shuffled(f"{a}{x}", f"{b}/({k}{x} + {k * h})"), f"{x} > -{h}"),
        (join_shuffled(f"{a}{x}", f"{b}/({x} - {h})"), f"{x} < {h}", "", "max"),
        (join_shuffled(f"{a}{x}", f"{b}/{x}"), f"{x} < 0", "", "max"),
        (f"{k} - {a}{x} - {b}/{x}", "", "", "max"),
        (f"({x}^2 + {k}{x} + {k * h + 40})/({x} + {h})", f"{x} > -{h}"),
        (f"({x} - {h})/({x}^2 + {k}{x} + {a})", f"{x} > {h}", "", "max"),
        (f"{a}{x}/({b}{x}^2 + {c})", rng.choice(["", "real", f"{x} >= 0"]), "", "max"),
        (f"{a}{x}/({x}^2 + {c})", "real"),
        (f"{x}({a} - {b}{x})", rng.choice(["", "real"]), "", "max"),
        (f"{a}{x} - {b}{x}^2 + {k}", "", "", "max"),
        (f"({x} + {h})({a} - {b}{x})", "real", "", "max"),
        (f"{x}^{rng.randint(2, 3)}({h} - {x})", f"{x} >= 0, {x} <= {h}", "", "max"),
        (f"{x}({2 * h} - 2{x})^2", f"{x} > 0, {x} < {h}", "", "max"),
        (f"{x} sqrt({a} - {b}{x}^2)", "", "", "max"),
        (join_shuffled(f"{a}{x}^{rng.randint(1, 4)}", f"{b}/{x}^{rng.randint(1, 3)}"),),
        (join_shuffled(f"{a}{x}", f"{b}/({x} - {h})^2"), f"{x} > {h}"),
        (join_shuffled(f"{a}{x}^2", f"{b}/{x}^2"), f"{x} != 0"),
        (join_shuffled(f"{a}{x}^2", f"{b}/({x}^2 + {k})"), "real"),
        (f"({x} + {k})/sqrt({x})",),
        (f"({x}^2 + {k + h})/sqrt({x}^2 + {k})", "real"),
        (join_shuffled(f"{a}{x}", f"{b}/{x}"), f"{x} >= {h}"),
        (join_shuffled(f"{a}{x}", f"{b}/{x}"), f"{x} > 0, {x} <= {h}"),
        (join_shuffled(f"{a}{x}^2", f"{b}/{x}"), f"{x} >= {h}, {x} <= {h + k}"),
        (join_shuffled(f"{a}{x}", f"{b}/({x} + {k})"), f"{x} >= 0"),
        (join_shuffled(x, f"{a}/{x}", f"{b}{x}/({x}^2 + {a})"),),
        (join_shuffled(f"({x}^2 + {k})/{x}", f"{b}{x}/({x}^2 + {k})"),),
        (join_shuffled(f"{a}/{x}", f"{b}/({h} - {x})"), f"{x} > 0, {x} < {h}"),
        (f"({a}{x} + {b}/{y})({c}{y} + {d}/{x})",),
        (f"({a}{x} + {b}{y})({c}/{x} + {d}/{y})",),
        (join_shuffled(f"{a}{x}/{y}", f"{b}{y}/{x}"),),
        (f"({a}{x} + {b}{y})^2/({x}{y})",),
        (join_shuffled(f"{a}{x}", f"{b}{y}", f"{c}/({x}{y})"),),
        (join_shuffled(f"{a}{x}", f"{b}{y}", f"{c}/{x}", f"{d}/{y}"),),
        (join_shuffled(f"{a}{x}", f"{b}{y}"), "", f"{x}{y} = {c}"),
        (join_shuffled(f"{a}{x}^2", f"{b}{y}^2"), "", f"{d}{x}{y} - {c} = 0"),
        (join_shuffled(f"{a}/{x}", f"{b}/{y}"), "", f"{y} = {c}/{x}"),
        (f"{d}{x}{y}", "", f"{a}{x} + {b}{y} = {c}", "max"),
        (f"{x}^2{y}", "", f"{c} = {a}{x} + {b}{y}", "max"),
        (f"{x}{y}", "", f"{a}{x}^2 + {b}{y}^2 = {c}", "max"),
        (f"{x}{y}", "", f"{a}/{x} + {b}/{y} = {c}"),
        (join_shuffled(f"{a}/{x}", f"{b}/{y}"), "", f"{c}{x} + {d}{y} = {k}"),
        (f"({a}{x} + {b}{y})/({x}{y})", "", f"{x} + {y} = {k}"),
        (join_shuffled(f"{a}{x}", f"{b}{y}"), "", f"{c}/{x} + {d}/{y} = {k}"),
        (join_shuffled(f"{a}{x}", f"{b}{y}"), "", f"{c}{x} + {d}{y} = {x}{y}"),
        (join_shuffled(f"{a}{x}", f"{b}{y}"), "", f"{x}{y} = {x} + {h}{y} + {k}"),
        (
            join_shuffled(f"{a}/({x} + 1)", f"{b}/({y} + 1)"),
            f"{x} > -1, {y} > -1",
            f"{x} + {y} = {k + 30}",
        ),
        (join_shuffled(f"{x}{y}", f"{a}/({x}{y})"), "", f"{x} + {y} = {h}"),
        (join_shuffled(f"{a}{x}", f"{b}{y}", f"{c}{z}"), "", f"{x}{y}{z} = {d}"),
        (f"{x}{y}{z}", "", f"{a}{x} + {b}{y} + {c}{z} = {d}", "max"),
        (join_shuffled(f"{a}/{x}", f"{b}/{y}", f"{c}/{z}"), "", f"{x} + {y} + {z} = {k}"),
        (f"({x} + {y} + {z})({a}/{x} + {b}/{y} + {c}/{z})",),
    ]
    return make_givens(*rng.choice(forms))


def sample_exponential_problem(rng: Random):
    """Return givens in powers of one base. Any constraint is met well inside x, y > 0."""
    base, a, b = rng.choice([2, 3, 5]), rng.randint(1, 3), rng.randint(1, 3)
    p, q, k = rng.randint(1, 2), rng.randint(1, 2), rng.randint(-2, 3)
    domain = rng.choice(["real", "real", "", f"x >= {k}", f"x >= {k - 2}, x <= {k}"])
    forms = [
        (f"{a}*{base**p}^x + {b}*{base}^({k} - {q}x)", domain),
        (f"{base}^({p}x + {k}) + {b}/{base**q}^x + {a}", domain),
        (f"{base}^x/({base**2}^x + {a})", domain, "", "max"),
        (f"{base**p}^x + {b}*{base**q}^y", "", f"{p}x + {q}y = {k + 7}"),
        (f"{base}^x + {base**q}^(y + 1)", "", f"{a}x + {b}y = {k + 9}"),
    ]
    return make_givens(*rng.choice(forms))


def sample_inequality_problem(rng: Random):
    """Return a random objective and inequality constraint. Many have no optimum."""
    a, b, c, d = (rng.choice([1, 2, 3, 4, 9]) for _ in "abcd")
    templates = ["{}x + {}y", "{}xy", "{}/x + {}/y", "{}x^2 + {}y^2", "{}x^2y", "{}x - {}y"]
    objective, constrained = rng.sample(templates, 2)
    constraint = f"{constrained.format(c, d)} {rng.choice(['<=', '>='])} {rng.randint(1, 20)}"
    domain = rng.choice(["x > 0, y > 0", "x > 0, y > 0", "x >= 0, y >= 0", "x > 1, y > 0"])
    return make_givens(objective.format(a, b), domain, constraint, rng.choice(["min", "max"]))


def sample_arbitrary_problem(rng: Random):
    """Return a random univariate objective and domain, which may have poles and ties."""

    def sample_coefficient():
        return rng.choice([-4, -3, -2, -1, 1, 1, 2, 3, 4, 9])

    def sample_term():
        templates = [
            "x",
            "x",
            "x^2",
            "x^3",
            "x^4",
            "/x",
            "/x",
            "/x^2",
            f"/(x + {sample_coefficient()})",
        ]
        templates += [
            f"/(x + {sample_coefficient()})^2",
            f"x/(x^2 + {sample_coefficient()})",
            f"/(x^2 + {sample_coefficient()})",
            f"x(x + {sample_coefficient()})",
        ]
        templates += [
            f"sqrt(x + {sample_coefficient()})",
            f"/sqrt(x^2 + {sample_coefficient()})",
            f"sqrt({abs(sample_coefficient())} - x^2)",
        ]
        return f"({sample_coefficient()})" + rng.choice(
            [*templates, f"(x^2 - 1)/(x - {sample_coefficient()})"]
        )

    low, high = sorted(rng.sample(range(-4, 6), 2))
    above, below = f"x {rng.choice(['>', '>='])} {low}", f"x {rng.choice(['<', '<='])} {high}"
    domain = rng.choice(["", "real", f"x != {low}", above, below, *[f"{above}, {below}"] * 3])
    expression = " + ".join(sample_term() for _ in range(rng.choice([1, 2, 2, 2, 3])))
    return make_givens(expression, domain, "", rng.choice(["min", "max"]))


def make_givens(*values):
    """Return the nonempty values of (expression, domain, constraint, goal) by key."""
    names = ("expression", "domain", "constraint", "goal")
    return {name: value for name, value in zip(names, values, strict=False) if value}
