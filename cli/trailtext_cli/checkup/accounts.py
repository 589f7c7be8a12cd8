"""The operator's own stores and accounts. Nothing is sent, and no token is paid for."""

import base64
import contextlib
from collections.abc import Iterator
from functools import partial
from urllib.parse import quote

from redis import AuthenticationError, RedisError

from trailtext.errors import Misconfigured, StoreDown, Unavailable
from trailtext.reading.classifier import Classifier
from trailtext.runtime import open_redis
from trailtext.settings import Settings
from trailtext.stores.blobs import Blobs
from trailtext_cli.checkup.verdict import CheckResult, Probe
from trailtext_workers.http import Http


def probes(settings: Settings) -> Iterator[Probe]:
    """`trailtext up` brings its own stores, so those are checked only when they are set."""
    # A mirror stands in for data services only, and must never be sent these credentials.
    direct = settings.model_copy(update={"feed_mirror": None})
    if "redis_url" in settings.model_fields_set:
        yield Probe("Redis", partial(_redis, settings))
    if "s3_url" in settings.model_fields_set:
        yield Probe("object store", partial(_object_store, settings))
    yield Probe("sentence model", partial(_sentence_model, settings))
    if settings.anthropic_api_key:
        yield Probe("Anthropic", partial(_anthropic, direct))
    if settings.has_twilio:
        yield Probe("Twilio", partial(_twilio, direct))


def _sentence_model(settings: Settings) -> CheckResult:
    try:
        Classifier(settings.sentence_model_dir, download=True)
    except (Misconfigured, Unavailable) as error:
        return CheckResult(
            "FAIL" if settings.sentence_model_dir else "warn",
            f"{error} Without it, only emergencies in set phrases are recognised.",
            "Allow huggingface.co, or put the model's files in TRAILTEXT_SENTENCE_MODEL_DIR: see "
            "docs/reading.md.",
        )
    return CheckResult("ok", "loaded, and its hashes match")


def _redis(settings: Settings) -> CheckResult:
    try:
        with open_redis(settings) as redis:
            info = redis.info()
    except AuthenticationError:
        return CheckResult(
            "FAIL", "Redis refused the password.", "Correct it in TRAILTEXT_REDIS_URL."
        )
    except ValueError:
        return CheckResult(
            "FAIL", "The address is not valid.", "Start TRAILTEXT_REDIS_URL with redis://."
        )
    except RedisError:
        return CheckResult(
            "FAIL", "Redis did not answer.", "Start it, or correct TRAILTEXT_REDIS_URL."
        )
    if not info.get("aof_enabled"):
        return CheckResult(
            "warn", "A restart would lose texts and opt-outs.", "Set `appendonly yes`."
        )
    if info.get("maxmemory") and info.get("maxmemory_policy") != "noeviction":
        return CheckResult("warn", "Redis may evict records.", "Set `maxmemory-policy noeviction`.")
    return CheckResult("ok", f"version {info.get('redis_version')}")


def _object_store(settings: Settings) -> CheckResult:
    try:
        with contextlib.closing(Blobs(settings)) as blobs:
            blobs.ping()
    except (StoreDown, Misconfigured) as error:
        mend = "Check TRAILTEXT_S3_URL, TRAILTEXT_S3_ACCESS_KEY and TRAILTEXT_S3_SECRET_KEY."
        return CheckResult("FAIL", str(error), mend)
    return CheckResult("ok", f"bucket {settings.s3_bucket}")


def _anthropic(settings: Settings) -> CheckResult:
    url = f"{settings.anthropic_base_url.rstrip('/')}/v1/models/{quote(settings.model, safe='')}"
    headers = {"x-api-key": settings.secret("anthropic_api_key"), "anthropic-version": "2023-06-01"}
    with contextlib.closing(Http(settings)) as http:
        response = http.request(url, headers=headers, accept=(200, 401, 403, 404))
    if response.status == 404:
        return CheckResult(
            "FAIL", f"There is no model {settings.model}.", "Correct TRAILTEXT_MODEL."
        )
    if response.status != 200:
        return CheckResult("FAIL", "Anthropic refused the key.", "Correct ANTHROPIC_API_KEY.")
    if retires_at := response.json().get("retires_at"):
        found = f"{settings.model} retires on {retires_at[:10]}."
        return CheckResult("warn", found, "Set TRAILTEXT_MODEL to a newer one before then.")
    return CheckResult("ok", f"model {settings.model}")


def _twilio(settings: Settings) -> CheckResult:
    sid = settings.twilio_account_sid or ""
    root = settings.twilio_url or "https://api.twilio.com"
    login = base64.b64encode(f"{sid}:{settings.secret('twilio_auth_token')}".encode()).decode()
    with contextlib.closing(Http(settings)) as http:
        response = http.request(
            f"{root}/2010-04-01/Accounts/{quote(sid, safe='')}.json",
            headers={"Authorization": f"Basic {login}"},
            accept=(200, 401, 403, 404),
        )
    if response.status != 200:
        mend = "Correct TWILIO_ACCOUNT_SID and TWILIO_AUTH_TOKEN."
        return CheckResult("FAIL", "Twilio refused the account's credentials.", mend)
    account = response.json()
    if account["status"] != "active":
        return CheckResult("FAIL", f"The account is {account['status']}.", "See Twilio's console.")
    if account.get("type") == "Trial":
        return CheckResult("warn", "A trial account texts only verified numbers.", "Upgrade it.")
    return CheckResult("ok", "the account is active")
