"""One study's report and records, made for the teacher's page while the class plays on."""

from chicken_agents.apps.coach.review_cache import ReviewCache
from chicken_agents.apps.store import Store
from chicken_agents.apps.study.report.files import report_page, report_sheet
from chicken_agents.apps.study.report.sources import study_games
from chicken_agents.apps.study.report.summary import make_report
from chicken_agents.apps.web.executor import Executor
from chicken_agents.apps.web.jobs import Jobs


class Downloads:
    def __init__(self, store: Store, study: str, reviews: ReviewCache) -> None:
        self.judging: tuple[int, int] | None = None  # games judged, and games in all
        self._store, self._study, self._reviews = store, study, reviews
        self._judge, self._writer = Executor(1), Executor(1)
        self._jobs = Jobs[bool]()

    async def judge_games(self, seconds: float) -> bool:
        """Whether every game has its review within `seconds`. If not, the work goes on."""
        return bool(await self._jobs.result(self._study, lambda: self._judge.run(self._judge_all), seconds))

    def _judge_all(self) -> bool:
        records = study_games(self._store, self._study).records
        try:
            for judged, record in enumerate(records):
                self.judging = judged, len(records)
                self._reviews.review(record, threads=1)
        finally:
            self.judging = None
        return True

    async def file(self, name: str, coach: bool) -> bytes:
        return await self._writer.run(self._make, name, coach)

    def _make(self, name: str, coach: bool) -> bytes:
        found = study_games(self._store, self._study)
        if name == "records.jsonl":
            return "".join(f"{record.to_json()}\n" for record in found.records).encode()
        report = make_report(found, self._reviews if coach else None, threads=1)
        return report_sheet(report) if name == "report.csv" else report_page(report).encode()
