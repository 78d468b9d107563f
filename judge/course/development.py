"""Settings for mypy, and for: django-admin makemigrations --settings judge.course.development"""

from judge.course.settings import APPS, MIDDLEWARE

__all__ = ["AUTH_USER_MODEL", "DATABASES", "DEFAULT_AUTO_FIELD", "INSTALLED_APPS", "MIDDLEWARE"]

INSTALLED_APPS = APPS
AUTH_USER_MODEL = "course.Person"
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
