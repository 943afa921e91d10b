"""Which resources break which of Direct3D's rules."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ...device import Device
from ...dtypes import Records
from ...enums import Rule
from ...validation import validate
from ..arrow_columns import AnyArray, python_values
from ..json_forms import BrokenRuleJson
from ..messages import Message
from ..rule_messages import findings
from .columns import Integers, Mask
from .sizing import SizedPart

MAX_NAMES_PER_RULE = 1000


class RuleErrors(NamedTuple):
    """Arrays with an entry for each time that a resource breaks a rule."""

    #: Values of `Rule`.
    rules: Integers
    #: The resource's row in its inventory.
    rows: Integers
    names: AnyArray
    descs: Records
    #: Whether some other device allows the resource, so that it is in the totals.
    is_sized: Mask

    def where(self, is_kept: Mask) -> RuleErrors:
        """Select some of the entries."""
        return RuleErrors(
            rules=self.rules[is_kept],
            rows=self.rows[is_kept],
            names=self.names.filter(is_kept),
            descs=self.descs[is_kept],
            is_sized=self.is_sized[is_kept],
        )

    def resource_count(self) -> int:
        """Return how many different resources the entries are about."""
        # The entries are in the order of their rows.
        starts_new_row = np.diff(self.rows, prepend=-1) != 0
        return int(starts_new_row.sum())


def find_rule_errors(part: SizedPart, device: Device, first_row: int) -> RuleErrors:
    """Find the errors of one part, which starts at `first_row` of its inventory."""
    invalid_rows = np.flatnonzero(~part.sizes.is_valid)
    errors_and_warnings = validate(part.assumed_descs[invalid_rows], device=device)
    errors = errors_and_warnings[errors_and_warnings["is_error"]]
    rows = invalid_rows[errors["row"]]
    return RuleErrors(
        rules=errors["rule"].copy(),
        rows=rows + first_row,
        names=part.stored.names.take(rows),
        descs=part.assumed_descs.take(rows),
        is_sized=part.sizes.is_sized[rows],
    )


def join_rule_errors(parts: Sequence[RuleErrors]) -> RuleErrors:
    """Join the errors of all the parts of a source."""
    return RuleErrors(
        rules=np.concatenate([part.rules for part in parts]),
        rows=np.concatenate([part.rows for part in parts]),
        names=pa.concat_arrays([part.names for part in parts]),
        descs=np.concatenate([part.descs for part in parts]),
        is_sized=np.concatenate([part.is_sized for part in parts]),
    )


def broken_rules(errors: RuleErrors, device: Device) -> list[BrokenRuleJson]:
    """List each rule that is broken, the commonest first."""
    rules = []
    for rule in map(Rule, np.unique(errors.rules).tolist()):
        entries = np.flatnonzero(errors.rules == rule)
        broken: BrokenRuleJson = {
            "rule": rule.name.lower().replace("_", "-"),
            "fix": _explanation(errors.descs[entries[0]], rule, device),
            "resources": len(entries),
            "left_out": int(np.count_nonzero(~errors.is_sized[entries])),
            "names": python_values(errors.names.take(entries[:MAX_NAMES_PER_RULE])),
        }
        rules.append(broken)
    return sorted(rules, key=lambda broken: (-broken["resources"], broken["rule"]))


def _explanation(desc: Records, rule: Rule, device: Device) -> Message:
    """Return the sentence about one of the rules that a descriptor breaks."""
    return next(found.sentence for found in findings(desc, device) if found.rule == rule)
