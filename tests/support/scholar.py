"""The five scholarly services on loopback, each refusing what its documents say that it refuses."""

import html
import re
import time
from contextlib import ExitStack
from dataclasses import dataclass
from urllib.parse import unquote

import pytest
from msgspec.structs import replace
from support.documents import make_pdf
from support.web import Reply, as_json, serving

from notebound import research
from notebound.base.config.settings import Settings
from notebound.outside.scholar import endpoint
from notebound.outside.scholar.literature import SERVICES

ALL = ("openalex", "crossref", "arxiv", "europepmc", "semanticscholar")


@dataclass
class Paper:
    """A service lists it if `at` names that service and the paper has the identifier that it needs."""

    title: str
    abstract: str = ""
    authors: tuple = ("Kari Møe", "Jon Aas")
    year: int = 2021
    doi: str = ""
    arxiv: str = ""
    pmid: str = ""
    pmcid: str = ""
    body: str = ""
    """Its full text at Europe PMC, if it has a `pmcid`."""
    pdf: str = ""
    retracted_at: tuple = ()
    concern: bool = False
    cites: tuple = ()
    at: tuple = ALL
    number: int = 0

    def has(self, words, every=all):
        own = re.findall(r"\w+", f"{self.title} {self.abstract} {' '.join(self.authors)}".lower())
        return every(any(mine[:5] == word[:5] for mine in own) for word in words)


class _Routes(dict):
    """Every path goes to the service, unless a test has put a `fault` in its way."""

    def __init__(self, service):
        self.service, self.fault, self.times = service, None, []

    def get(self, path, _):
        def answer(request):
            self.times.append(time.monotonic())
            fault = self.fault.pop(0) if isinstance(self.fault, list) and self.fault else self.fault
            return fault or self.service(unquote(path), request.query)

        return answer


class Services:
    def __init__(self, stack, scratch):
        self.papers, self._scratch = [], scratch
        self.publisher = stack.enter_context(serving())
        self.sites = {name: stack.enter_context(serving()) for name in ALL}
        for name, site in self.sites.items():
            site.pages = _Routes(getattr(self, f"_{name}"))
            Settings().set(f"{name}_url", site.url)
        self.options = {"scholar": True, "allow_hosts": [self.publisher.host]}
        self.flags = ["--scholar", "--allow-host", self.publisher.host]

    def add(self, title, abstract="", pages=(), **facts):
        paper = Paper(title, abstract, number=len(self.papers) + 1, **facts)
        if pages:
            pdf = make_pdf(self._scratch / "paper.pdf", [f"{title}\n\n{pages[0]}", *pages[1:]])
            self.publisher.pages[f"/{paper.number}.pdf"] = Reply(pdf.read_bytes(), "application/pdf")
            paper.pdf = f"{self.publisher.url}/{paper.number}.pdf"
        self.papers.append(paper)
        return paper

    def ask(self, question, **options):
        return research(question, **self.options | options)

    def fail(self, *names, reply=None):
        """With this reply from now on, or with a list of replies, one each time."""
        for name in names:
            self.sites[name].pages.fault = Reply("Down.", status=503) if reply is None else reply

    def mend(self):
        self.fail(*ALL, reply=[])

    @property
    def sent(self):
        """All that reached any server."""
        return str([(r.path, r.query, str(r.headers)) for site in self._all_sites for r in site.requests])

    @property
    def _all_sites(self):
        return [self.publisher, *self.sites.values()]

    def _held(self, service, needs="title"):
        return [paper for paper in self.papers if service in paper.at and getattr(paper, needs)]

    def _linked(self, service, paper, citing, needs="title"):
        held = self._held(service, needs)
        return [other for other in held if (paper in other.cites if citing else other in paper.cites)]

    def _openalex(self, path, query):
        def refused(message):
            return as_json({"error": "Invalid query parameters error.", "message": message}, 400)

        held, fields = self._held("openalex"), query.get("select", "id").split(",")
        if unknown := query.keys() - {"search", "filter", "sort", "page", "per_page", "select", "api_key"}:
            return refused(f"{min(unknown)} is not a valid parameter.")
        if unknown := set(fields) - as_openalex(Paper("")).keys():
            return refused(f"{min(unknown)} is not a valid select field.")
        if key := path.removeprefix("/works").lstrip("/"):
            for paper in held:
                doi = paper.doi or f"10.48550/arxiv.{paper.arxiv}"
                if key in (f"W{paper.number}", f"doi:{doi.lower()}", f"pmid:{paper.pmid}"):
                    return as_json({field: as_openalex(paper)[field] for field in fields})
            return Reply("<h1>Not Found</h1>", "text/html", 404)
        page, size, search = (
            int(query.get("page", 1)),
            int(query.get("per_page", 25)),
            query.get("search", ""),
        )
        if page < 1 or not 1 <= size <= 100 or page * size > 10_000:
            return refused("Pagination error.")
        if re.search(r'[*?~|!()"]|\b(AND|OR|NOT)\b', search):
            return refused("The search cannot be parsed.")
        found = [paper for paper in held if paper.has(search.split())]
        if "filter" in query:
            if not (link := re.fullmatch(r"(cites|cited_by):W(\d+)", query["filter"])):
                return refused("That is not a valid OpenAlex ID.")
            found = self._linked("openalex", self.papers[int(link[2]) - 1], link[1] == "cites")
        results = [
            {field: as_openalex(p)[field] for field in fields} for p in found[(page - 1) * size :][:size]
        ]
        return as_json({"meta": {"count": len(found), "page": page, "per_page": size}, "results": results})

    def _crossref(self, path, query):
        held = self._held("crossref", "doi")
        if doi := path.removeprefix("/works").lstrip("/"):
            found = [as_crossref(paper) for paper in held if paper.doi.lower() == doi.lower()]
            if not found:
                return Reply("Resource not found.", status=404)
            return as_json({"status": "ok", "message-type": "work", "message": found[0]})
        rows, offset = int(query.get("rows", 20)), int(query.get("offset", 0))
        if query.keys() - {"query", "rows", "offset", "mailto"} or rows > 1000 or offset > 10_000:
            problem = {"type": "unknown-parameter", "message": "This route does not support it"}
            return as_json(
                {"status": "failed", "message-type": "validation-failure", "message": [problem]}, 400
            )
        found = [paper for paper in held if paper.has(query["query"].split(), any)]
        message = {"total-results": len(found), "items": [*map(as_crossref, found[offset:][:rows])]}
        return as_json({"status": "ok", "message-type": "work-list", "message": message})

    def _arxiv(self, path, query):
        def refused(why):
            entry = f"<id>http://arxiv.org/api/errors#x</id><title>Error</title><summary>{why}</summary>"
            return feed([entry], 1, 400)

        held, start, most = (
            self._held("arxiv", "arxiv"),
            int(query.get("start", 0)),
            int(query.get("max_results", 10)),
        )
        if path != "/query":
            return Reply("Not found", status=404)
        if start < 0 or most > 2000 or query.get("sortBy", "relevance") != "relevance":
            return refused("start, max_results or sortBy is wrong")
        if "id_list" in query:
            if not re.fullmatch(r"\d{4}\.\d{4,5}|[a-z-]+/\d{7}", query["id_list"]):
                return refused("incorrect id format")
            found = [paper for paper in held if paper.arxiv == query["id_list"]]
        elif re.fullmatch(r'all:[^\s:()"\[\]]+( AND all:[^\s:()"\[\]]+)*', query["search_query"]):
            found = [paper for paper in held if paper.has(re.findall(r"all:(\S+)", query["search_query"]))]
        else:
            return refused("Invalid query string")
        return feed([*map(as_arxiv, found[start:][:most])], len(found))

    def _europepmc(self, path, query):
        held = self._held("europepmc", "pmid")
        if path != "/search":
            found = [paper for paper in held if paper.body and path == f"/{paper.pmcid}/fullTextXML"]
            return Reply(_as_jats(found[0]), "application/xml") if found else Reply(status=404)
        size, text = int(query.get("pageSize", 25)), query.get("query", "")
        if query.get("format") != "json":
            return Reply("<responseWrapper/>", "application/xml")
        if not 1 <= size <= 1000 or not text:
            return as_json({"errCode": 404, "errMsg": "Invalid page size or no search criteria provided"})
        keys = {f"EXT_ID:{p.pmid} AND SRC:MED": [p] for p in held} | {f"PMCID:{p.pmcid}": [p] for p in held}
        keys |= {f'DOI:"{p.doi.lower()}"': [p] for p in held}
        if link := re.fullmatch(r"(CITES|REFFED_BY):(\d+)_med", text):
            (paper,) = (paper for paper in held if paper.pmid == link[2])
            found = self._linked("europepmc", paper, link[1] == "CITES", "pmid")
        elif re.fullmatch(r'EXT_ID:\w+ AND SRC:\w+|PMCID:PMC\d+|DOI:"[^"]+"', text):
            found = keys.get(text, [])
        elif re.search(r'[:()\[\]*?~\\]|(?<!")\b(and|or|not)\b', text, re.IGNORECASE) or text.count('"') % 2:
            return as_json({"errCode": 400, "errMsg": "The query cannot be parsed"})
        else:
            found = [paper for paper in held if paper.has(re.findall(r"\w+", text))]
        records = [as_europepmc(paper, query.get("resultType") == "core") for paper in found[:size]]
        return as_json({"version": "6.9", "hitCount": len(found), "resultList": {"result": records}})

    def _semanticscholar(self, path, query):
        held, fields = self._held("semanticscholar"), ["paperId", *query.get("fields", "title").split(",")]
        offset, limit = int(query.get("offset", 0)), int(query.get("limit", 100))
        if unknown := set(fields) - as_s2(Paper("")).keys():
            return as_json({"error": f"Unrecognized or unsupported fields: {sorted(unknown)}"}, 400)

        def listed(papers, wrap):
            data = [wrap({field: as_s2(p)[field] for field in fields}) for p in papers[offset:][:limit]]
            return {"offset": offset, "data": data} | (
                {"next": offset + limit} if papers[offset + limit :] else {}
            )

        if path == "/paper/search":
            if limit > 100 or offset + limit > 1000:
                return as_json({"error": "Relevance search offset + limit must be < 1000"}, 400)
            found = [p for p in held if "-" not in query["query"] and p.has(query["query"].split())]
            return as_json({"total": len(found)} | (listed(found, dict) if found else {"offset": 0}))
        key, route = re.fullmatch(r"/paper/(.+?)(?:/(citations|references))?", path).groups()
        for paper in held:
            others = (f"DOI:{paper.doi.lower()}", f"ARXIV:{paper.arxiv}", f"PMID:{paper.pmid}")
            if key in (f"{paper.number:040x}", f"PMCID:{paper.pmcid[3:]}", *others):
                if not route:
                    return as_json({field: as_s2(paper)[field] for field in fields})
                side = "citingPaper" if route == "citations" else "citedPaper"
                linked = self._linked("semanticscholar", paper, route == "citations")
                return as_json(listed(linked, lambda record, side=side: {side: record}))
        return as_json({"error": f"Paper with id {key} not found"}, 404)


def as_openalex(paper):
    words = {}
    for at, word in enumerate(paper.abstract.split()):
        words.setdefault(word, []).append(at)
    place = {
        "is_oa": bool(paper.pdf),
        "pdf_url": paper.pdf or None,
        "landing_page_url": f"http://arxiv.org/abs/{paper.arxiv}" if paper.arxiv else None,
        "source": {"display_name": "Polar Letters", "type": "journal"} if paper.doi else None,
    }
    doi = paper.doi or (paper.arxiv and f"10.48550/arxiv.{paper.arxiv}")
    return {
        "id": f"https://openalex.org/W{paper.number}",
        "doi": f"https://doi.org/{doi.lower()}" if doi else None,
        "ids": {"pmid": f"https://pubmed.ncbi.nlm.nih.gov/{paper.pmid}"} if paper.pmid else {},
        "title": paper.title,
        "publication_year": paper.year,
        "authorships": [{"author": {"display_name": name}} for name in paper.authors],
        "biblio": {"volume": "12", "issue": None, "first_page": "3", "last_page": "9"},
        "primary_location": place,
        "best_oa_location": place if paper.pdf else None,
        "locations": [place],
        "abstract_inverted_index": dict(sorted(words.items())) or None,
        "is_retracted": "openalex" in paper.retracted_at,
        "cited_by_count": 7,
    }


def as_crossref(paper):
    notices = ["correction", *["retraction"] * ("crossref" in paper.retracted_at)]
    notices += ["expression_of_concern"] * paper.concern
    record = {
        "DOI": paper.doi,
        "type": "journal-article",
        "title": [paper.title],
        "author": [dict(zip(("given", "family"), name.split(" ", 1), strict=True)) for name in paper.authors],
        "issued": {"date-parts": [[paper.year, 3]]},
        "container-title": ["Polar Letters"],
        "is-referenced-by-count": 5,
        "updated-by": [{"DOI": "10.5555/notice", "type": kind, "source": "publisher"} for kind in notices],
        "reference": [{"key": "r0", "unstructured": "A letter, 1911."}]
        + [{"key": "r1", "DOI": cited.doi, "year": str(cited.year)} for cited in paper.cites if cited.doi],
    }
    if paper.pdf:
        record["link"] = [{"URL": paper.pdf, "content-type": "application/pdf"}]
        record["license"] = [
            {"URL": "https://creativecommons.org/licenses/by/4.0/", "start": {"timestamp": 0}}
        ]
    abstract = f"<jats:title>Abstract</jats:title>\n<jats:p>{html.escape(paper.abstract)}</jats:p>"
    return record | ({"abstract": abstract} if paper.abstract else {})


def feed(entries, total, status=200):
    return Reply(
        '<?xml version="1.0" encoding="UTF-8"?><feed xmlns="http://www.w3.org/2005/Atom" '
        'xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/" xmlns:arxiv="http://arxiv.org/schemas/atom">'
        f"<id>http://arxiv.org/api/x</id><opensearch:totalResults>{total}</opensearch:totalResults>"
        f"{''.join(f'<entry>{entry}</entry>' for entry in entries)}</feed>",
        "application/atom+xml",
        status,
    )


def as_arxiv(paper):
    comment = "This paper has been withdrawn by the author" if "arxiv" in paper.retracted_at else "9 pages"
    wrapped = html.escape(paper.title).replace(" ", "\n  ", 1)
    return (
        f"<id>http://arxiv.org/abs/{paper.arxiv}v2</id><published>{paper.year}-03-01T10:00:00Z</published>"
        f"<title>{wrapped}</title><summary>  {html.escape(paper.abstract)}\n</summary>"
        + "".join(f"<author><name>{name}</name></author>" for name in paper.authors)
        + f"<arxiv:comment>{comment}</arxiv:comment>"
        + f"<arxiv:doi>{html.escape(paper.doi)}</arxiv:doi>" * bool(paper.doi)
        + f'<link title="pdf" href="{paper.pdf}" rel="related" type="application/pdf"/>' * bool(paper.pdf)
    )


def as_europepmc(paper, core):
    record = {"id": paper.pmid, "source": "MED", "pmid": paper.pmid, "title": f"{paper.title}."}
    record |= {"pubYear": str(paper.year), "isOpenAccess": "Y" if paper.body else "N", "citedByCount": 3}
    people = [dict(zip(("firstName", "lastName"), name.split(" ", 1), strict=True)) for name in paper.authors]
    kinds = ["Journal Article", *["Retracted Publication"] * ("europepmc" in paper.retracted_at)]
    more = {
        "authorList": {"author": people},
        "journalInfo": {"volume": "12", "journal": {"title": "Polar letters"}},
        "abstractText": paper.abstract and f"<h4>Background</h4>{paper.abstract}",
        "pubTypeList": {"pubType": kinds},
    }
    record |= {"doi": paper.doi, "pmcid": paper.pmcid} | (more if core else {})
    return {key: value for key, value in record.items() if value}


def _as_jats(paper):
    title = f"<title-group><article-title>{html.escape(paper.title)}</article-title></title-group>"
    body = f"<sec><title>Results</title><p>{html.escape(paper.body)}</p></sec>"
    return f"<article><front><article-meta>{title}</article-meta></front><body>{body}</body></article>"


def as_s2(paper):
    ids = {"DOI": paper.doi, "ArXiv": paper.arxiv, "PubMed": paper.pmid, "PubMedCentral": paper.pmcid[3:]}
    return {
        "paperId": f"{paper.number:040x}",
        "externalIds": {kind: value for kind, value in ids.items() if value} | {"CorpusId": paper.number},
        "title": paper.title,
        "authors": [{"authorId": None, "name": name} for name in paper.authors],
        "year": paper.year,
        "venue": "",
        "abstract": paper.abstract or None,
        "citationCount": 9,
        "openAccessPdf": {"url": paper.pdf, "status": None, "license": None},
    }


@pytest.fixture
def paced_services(tmp_path_factory):
    with ExitStack() as stack:
        yield Services(stack, tmp_path_factory.mktemp("papers"))


@pytest.fixture
def services(paced_services, monkeypatch):
    """Asked with no pause, unless a reply names one."""
    monkeypatch.setattr(endpoint, "BACKOFF", (0, 0))
    for service in SERVICES:
        monkeypatch.setattr(service, "terms", replace(service.terms, pause=0))
    return paced_services
