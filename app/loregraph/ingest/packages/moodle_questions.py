"""The question bank of a Moodle backup."""

from collections.abc import Iterator

from loregraph.ingest.crosswalk import Description
from loregraph.ingest.decoding import Element
from loregraph.ingest.packages.markup import child_text, joined
from loregraph.ingest.packages.tree import Tree, as_xml
from loregraph.store.terms import SCHEMA

QUESTIONS = "questions.xml"


class QuestionBank:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        root = tree.attempt(QUESTIONS, as_xml) if QUESTIONS in tree.files else None
        self.categories = [] if root is None else root.findall("question_category")
        self.by_id: dict[str, Element] = {}
        self.entries: dict[str, dict[str, Element]] = {}
        """Since Moodle 4 a question has versions: each entry's, oldest first."""
        for category in self.categories:
            self.by_id |= {question.get("id"): question for question in category.iterfind("questions/question")}
            for entry in category.iter("question_bank_entry"):
                versions = {child_text(q.getparent().getparent(), "version"): q for q in entry.iter("question")}
                self.entries[entry.get("id")] = dict(sorted(versions.items(), key=lambda pair: as_number(pair[0])))
        self.unused = {*self.by_id.values(), *(_latest(versions) for versions in self.entries.values() if versions)}

    def asked_in(self, quiz: Element) -> Description:
        slots = sorted(
            quiz.iterfind("question_instances/question_instance"), key=lambda s: as_number(s.findtext("slot"))
        )
        questions = []
        for slot in slots:
            if versions := self.entries.get(child_text(slot, "question_reference/questionbankentryid")):
                self.unused.discard(_latest(versions))
                questions.append(versions.get(child_text(slot, "question_reference/version"), _latest(versions)))
            elif (key := child_text(slot, "questionid") or child_text(slot, "question")) in self.by_id:
                self.unused.discard(self.by_id[key])
                questions.append(self.by_id[key])
        return self._describe(questions)

    def rest(self) -> Iterator[tuple[str, Description]]:
        """For each category, the questions that no quiz names, such as those drawn at random."""
        for category in self.categories:
            questions = [question for question in category.iter("question") if question in self.unused]
            title = self.tree.describe(category, "moodle").get(SCHEMA.name, ["Questions"])
            yield f"{QUESTIONS}#{category.get('id')}", {SCHEMA.name: title} | self._describe(questions)

    def _describe(self, questions: list[Element]) -> Description:
        # The gaps of a cloze question are questions too, and hold its answers.
        whole = (q for q in questions if not as_number(q.findtext("parent")) and child_text(q, "qtype") != "random")
        return joined(self.tree.describe(question, "moodle-question") for question in whole)


def as_number(text: str | None) -> int:
    digits = (text or "").strip()
    return int(digits[:18]) if digits.isdecimal() else 0


def _latest(versions: dict[str, Element]) -> Element:
    return next(reversed(versions.values()))
