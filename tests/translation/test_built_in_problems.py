from judge.i18n import CHINESE
from judge.problem.catalogue import Catalogue, built_in_root, find_problems
from judge.translation.problem_sheets import (
    common_sheet,
    problem_sheets,
    shared_texts,
    tracks_sheet,
)


def test_every_text_of_the_built_in_problems_is_translated():
    shared, root = shared_texts(CHINESE), built_in_root()
    problems = find_problems([str(root)])
    sheets = [sheet for each in problems for sheet in problem_sheets(each, CHINESE, shared)]
    sheets += [common_sheet(sheets, CHINESE), tracks_sheet(Catalogue.load(root), CHINESE)]
    faults = [fault for sheet in sheets for fault in sheet.faults()]
    assert not faults, "\n".join([f"{len(faults)} to fix; see docs/translation.md", *faults[:40]])
