"""Leaves of a message what its author wrote in it: no quotes, attributions, headers, signatures or footers."""

import re

from loregraph.ingest.discussions.people import Person, name_parts
from loregraph.ingest.html import describe_fragment
from loregraph.store.terms import SCHEMA

_LONGEST_SIGNATURE = 12
_LONGEST_SIGNATURE_LINE = 70
_LONGEST_ATTRIBUTION = 300
_QUOTED_MARKUP = "blockquote, aside.quote, .yahoo_quoted"
_SIGNATURE_MARKUP = ".gmail_signature, .moz-signature, #Signature, .signature"

_QUOTE = re.compile(r"[ \t]{0,4}(?:[A-Z]{2,3})?>(?![=<])")
_BB_QUOTE = re.compile(r"\[(/?)quote(?:[= ][^\]\n]{0,200})?\]", re.IGNORECASE)
_WROTE = re.compile(
    r"(?:\b(?:wrote|writes|said|schrieb|écrit|escribió|scritto|escreveu|schreef|skrev|kirjoitti|napisał|napsal|пишет"
    r"|написал)\b.*|写道|書きました|작성|^Quoting .*|^Zitat von .*)[:：]$"
)
_DATE_OR_ADDRESS = re.compile(r"\d:\d\d|\d{4}|@|<\S+ at ")
_DATED = re.compile(r"(?:On|Am|Le|El|Il|Em|Op|Den|W dniu) .*\d|\d{4}[-/年]\d")
_STAMPED = re.compile(r"\d{4}[-/年]\d.*(?:@| at )|.*\d:\d\d.*(?:@| at ).*:$")
_ORIGINAL = re.compile(
    r"-{2,} ?(?:Original|Ursprüngliche|Message d'origine|Mensaje original|Messaggio originale|Oorspronkelijk).*--$",
    re.IGNORECASE,
)
_FORWARDED = re.compile(
    r"-{2,} ?(?:(?:End )?Forwarded|Weitergeleitete|Message transféré|Mensaje reenviado)|Begin forwarded message:",
    re.IGNORECASE,
)
_HEADER = re.compile(
    r"\*?(?:(From|Von|De|Da|Van|Från|差出人|发件人)|Sent|Date|To|Cc|Subject|Reply-To|Gesendet|Datum|An|Betreff|Envoyé|À"
    r"|Objet|Enviado(?: el)?|Fecha|Para|Asunto|Inviato|Oggetto|Verzonden|Aan|Onderwerp"
    r"|送信日時|宛先|件名|发送时间|收件人|主题) ?[:：]"
)
_RULE = re.compile(r"[-_=*~]{5,}$")
_END_OF_TEXT = re.compile(r"-- +$|-+ next part -+ *$|-----BEGIN PGP SIGNATURE")
_FOOTER = re.compile(
    r"--$|You received this message because you|To unsubscribe(?: from this|,| send| e-?mail)"
    r"|CONFIDENTIALITY NOTICE|This (?:e-?mail|message) (?:and any|is confidential|may contain)"
)
_OF_A_LIST = re.compile(r"mailing list|/listinfo/|unsubscribe", re.IGNORECASE)
_BOILERPLATE = re.compile(
    r"(?:Sent from (?:my|Mail for|Yahoo)|Get Outlook for|Von meinem|Envoyé de mon|Enviado desde mi) .{1,30}$"
    r"|\[\[alternative HTML version deleted\]\]|-----BEGIN PGP SIGNED|Hash: SHA\d+$"
)
_FAREWELL = re.compile(
    r"(?:(?:best|kind|warm|many|with)\s+)*(?:regards|wishes|best|cheers|thanks|thank you|sincerely|yours|saludos"
    r"|cordialement|(?:viele |beste |mit freundlichen )?grü(?:ß|ss)en?|gruß)[,.!]?$",
    re.IGNORECASE,
)


def text_of_html(markup: str) -> str:
    """With a bare ">" where a quote was."""
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(markup)
    for node in reversed(page.css(_SIGNATURE_MARKUP)):
        node.remove()
    for quote in reversed(page.css(_QUOTED_MARKUP)):
        quote.replace_with("\ue000")
    text = describe_fragment(page.html or "").get(SCHEMA.text, [""])[0]
    return text.replace("\ue000", "\n>\n")


def own_words(text: str, author: Person, *, is_forward: bool = False) -> str:
    """What a forward passes on is kept, since it is what the message is about."""
    lines = _without_quotes(_without_bb_quotes(text).split("\n"))
    lines = _before_footer(_without_copied_mail(lines, is_forward))
    return "\n".join(_without_sign_off(lines, author)).strip("\n").rstrip()


def _without_bb_quotes(text: str) -> str:
    kept, depth, start = [], 0, 0
    for tag in _BB_QUOTE.finditer(text):
        if not tag[1] and not depth:
            kept.append(text[start : tag.start()])
            start = tag.start()
        if tag[1] and depth == 1:
            start = tag.end()
        depth = max(0, depth + (-1 if tag[1] else 1))
    return "".join([*kept, text[start:]])


def _without_quotes(lines: list[str]) -> list[str]:
    kept: list[str] = []
    in_code = in_quote = False
    for line in lines:
        in_code ^= line.startswith("```")
        if in_code or not _QUOTE.match(line):
            if line.strip() or not in_quote:
                kept.append(line)
                in_quote = False
        elif not in_quote:
            # With nobody said to have written it, this is Python's prompt.
            if not _drop_attribution(kept) and line.lstrip().startswith(">>> "):
                kept.append(line)
            else:
                in_quote = True
                kept += [""] if kept and kept[-1].strip() else []
    return kept


def _drop_attribution(lines: list[str]) -> bool:
    """Takes "On Monday, X wrote:" off the end, also if it was wrapped."""
    end = len(lines)
    while end and not lines[end - 1].strip():
        end -= 1
    for start in range(end - 1, max(end - 4, -1), -1):
        if not lines[start].strip():
            break
        joined = " ".join(line.strip() for line in lines[start:end])
        if _DATED.match(joined[:_LONGEST_ATTRIBUTION]) and _is_attribution(joined):
            del lines[start:]
            return True
    if end and _is_attribution(lines[end - 1].strip()):
        del lines[end - 1 :]
        return True
    return False


def _is_attribution(line: str) -> bool:
    if len(line) > _LONGEST_ATTRIBUTION:
        return False
    if _WROTE.search(line):
        return bool(_DATE_OR_ADDRESS.search(line)) or len(line.split()) <= 5
    return bool(_STAMPED.match(line))


def _without_copied_mail(lines: list[str], is_forward: bool) -> list[str]:
    """Some programs copy the earlier message below the reply, under its headers and with no ">"."""
    kept: list[str] = []
    in_headers = False
    for at, line in enumerate(lines):
        bare = line.strip()
        header = _HEADER.match(bare)
        if _FORWARDED.match(bare):
            is_forward = True
        elif _ORIGINAL.match(bare) or (header and header[1] and _has_headers(lines[at + 1 : at + 6])):
            if not is_forward and any(map(str.strip, kept)):
                break
            in_headers = True
        elif in_headers and (header or (bare and (line[0].isspace() or "@" in line))):
            continue
        elif bare.endswith(":") and _DATED.match(bare[:_LONGEST_ATTRIBUTION]) and _is_attribution(bare):
            if not is_forward and any(map(str.strip, kept)):
                break
        elif not _BOILERPLATE.match(bare):
            in_headers = False
            kept.append(line)
    return kept


def _has_headers(lines: list[str]) -> bool:
    return sum(bool(_HEADER.match(line.strip())) for line in lines) >= 2


def _before_footer(lines: list[str]) -> list[str]:
    end = len(lines)
    for at in reversed(range(end)):
        bare = lines[at].strip()
        opens_footer = end - at <= _LONGEST_SIGNATURE and (
            _FOOTER.match(bare) or (_RULE.match(bare) and _OF_A_LIST.search(" ".join(lines[at + 1 : at + 4])))
        )
        if opens_footer or _END_OF_TEXT.match(lines[at]):
            end = at
    while end and (not lines[end - 1].strip() or _RULE.match(lines[end - 1].strip())):
        end -= 1
    return lines[:end]


def _without_sign_off(lines: list[str], author: Person) -> list[str]:
    """The author's name on a line near the end, the farewell above it and the short lines below; not footnotes."""
    parts = {part.casefold() for part in name_parts(author)}
    written = [at for at, line in enumerate(lines) if line.strip()]
    for rank in range(max(1, len(written) - _LONGEST_SIGNATURE), len(written)):
        words = re.findall(r"\w{2,}", lines[written[rank]].casefold())
        if words and parts.issuperset(words):
            has_farewell = rank > 1 and _FAREWELL.match(lines[written[rank - 1]].strip())
            start = written[rank - 1 if has_farewell else rank]
            end = next((at for at in written[rank + 1 :] if _is_afterthought(lines[at].strip())), len(lines))
            return lines[:start] + lines[end:]
    return lines


def _is_afterthought(line: str) -> bool:
    is_sentence = line.endswith((".", "?", "!", ":")) and len(line.split()) > 3
    return is_sentence or len(line) > _LONGEST_SIGNATURE_LINE or line.upper().startswith(("[", "PS", "P.S"))
