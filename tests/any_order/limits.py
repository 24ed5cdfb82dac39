"""The two limits of the first law, as narrowly as a history shows them. `test_limits.py` pins each.

Both come only from undoing a decision on the evidence or the rules, and only for the works that it touched.
"""


def may_have_another_id(history, works):
    """Whether ids were given out, joined or parted for these works on evidence that is since undone.

    A new reading of a krithi that was split may be what parts it in the other store.
    """
    return any(
        works & step.changed & later.founded
        or (later.ask and works & (step.changed & later.regrouped | step.regrouped & later.changed))
        for at, step in enumerate(history.steps)
        if step.is_undone and step.ask
        for later in history.steps[at + 1 :]
    )


def unjudged_by(history, step, undo):
    """The works that had a proposal, while the decision stood, which was replaced before it was undone."""
    since = history.steps[history.steps.index(step) + 1 : -1]
    works = step.changed | undo.changed if step.ask else ()
    return {work for work in works if sum(work in each.changed for each in since) >= 2}


def differ_only_in_a_rules_earlier_record(ours, theirs):
    """Both have the same proposal, neither has it in the canon, and a rule approved what either has there."""
    standings = ours.standing, theirs.standing
    return (
        ours.proposal.composition == theirs.proposal.composition
        and all(each.review or each.dismissed for each in standings)
        and all(each.approval.assurance == "rule" for each in standings if each.approval)
    )
