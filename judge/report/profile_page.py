"""A profile as one self-contained page."""

from pathlib import Path

from judge.profiling.profile import Profile
from judge.report import profile_comparison, profile_pictures, profile_wording, wording
from judge.report.html import page_templates
from judge.translation.findings import translated_cause


def profile_page(profile: Profile) -> str:
    environment = page_templates(Path(__file__).parent / "templates")
    counted = {(line.file, line.line): line for line in profile.lines}
    files = {file for file, _ in counted}
    listings = {
        file: [
            (number, code, counted.get((file, number)))
            for number, code in enumerate(text.rstrip("\n").split("\n"), 1)
        ]
        for file, text in profile.texts.items()
        if file in files
    }
    earlier = profile.against.throughput if profile.against else None
    return environment.get_template("profile.html").render(
        profile=profile,
        causes=[translated_cause(cause) for cause in profile.causes],
        listings=listings,
        roofline=profile.throughput and profile_pictures.roofline(profile.throughput, earlier),
        comparison=profile_comparison,
        pictures=profile_pictures,
        words=profile_wording,
        place=wording.place,
    )
