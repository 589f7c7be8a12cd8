"""Every setting. No other module reads configuration from the environment."""

import functools
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

from pydantic import (
    AliasChoices,
    Field,
    SecretStr,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict

from trailtext.errors import Misconfigured
from trailtext.settings_files import DEFAULT_DATA_DIR, PREFIX, Given, gather, unknown_names

# Read by `trailtext up` and Docker Compose, not by the service.
_LAUNCHER_NAMES = (
    "REDIS_PASSWORD FLOWER_PASSWORD API_PORT FLOWER_PORT REDIS_IMAGE MINIO_IMAGE BUILD_MAPLIBRE "
    "BUILD_PLUGINS"
)
_SOURCE_PREFIX = PREFIX + "SOURCE_"
_NEAR_MISS = _SOURCE_PREFIX + "FILE"


def _bare(name: str) -> AliasChoices:
    """A variable that keeps its vendor's name, without our prefix."""
    return AliasChoices(name)


class Settings(BaseSettings):
    """Read from `TRAILTEXT_<FIELD>`. `docs/settings.md` is generated from the descriptions."""

    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_ignore_empty=True,
        extra="ignore",
        populate_by_name=True,
        use_attribute_docstrings=True,
        hide_input_in_errors=True,
    )

    # The service
    public_url: str = "http://127.0.0.1:8000"
    """The address Twilio calls; used for signatures and map links."""
    admin_token: SecretStr | None = None
    """Bearer token for `/admin`. `trailtext up` generates and saves one."""
    mcp_token: SecretStr | None = None
    """Bearer token for `/mcp`, or several joined by commas. Grants no admin rights."""
    secret_key: SecretStr | None = None
    """Keys the hashes that stand for phone numbers. Changing it forgets opt-outs and blocks."""
    data_dir: Path = DEFAULT_DATA_DIR
    """Where `trailtext up` keeps its data, and render workers their tile cache."""
    settings_files: bool = True
    """Read `.env` and `settings.env`. Only the environment can turn this off."""
    sample: bool = False
    """Sample mode: everything is stamped SAMPLE and nothing is sent through real Twilio."""
    flower_url: str | None = None
    """Where the operator's browser reaches Flower; used for links in the console."""
    retention_days: float = Field(7, gt=0)
    """How long conversations, layers, maps and logs are kept."""
    operator_number: str | None = None
    """Who is texted when a feed goes stale or deliveries fail."""

    # Stores
    redis_url: SecretStr = SecretStr("redis://127.0.0.1:6379/0")
    """Redis, for records and as Celery's broker."""
    s3_url: str = "http://127.0.0.1:9000"
    """MinIO, or any S3-compatible store."""
    s3_access_key: SecretStr | None = None
    """The object store's access key."""
    s3_secret_key: SecretStr | None = None
    """The object store's secret key."""
    s3_bucket: str = "trailtext"
    """The bucket; created when missing."""
    s3_region: str = "us-east-1"
    """The bucket's region."""

    # The model
    anthropic_api_key: SecretStr | None = Field(None, validation_alias=_bare("ANTHROPIC_API_KEY"))
    """With no key the keyword planner answers."""
    anthropic_base_url: str = Field(
        "https://api.anthropic.com", validation_alias=_bare("ANTHROPIC_BASE_URL")
    )
    """Another base URL for the Anthropic API."""
    model: str = "claude-sonnet-5-6"
    """The model's ID."""
    model_effort: Literal["low", "medium", "high", "unset"] = "low"
    """How hard the model thinks. Older models need `unset`."""
    model_deadline_s: float = Field(30, gt=0)
    """How long one turn may wait for the model in all, before the keyword planner answers."""
    model_steps: int = Field(6, ge=2)
    """The most model calls in one turn."""
    model_input_usd: float = Field(2, ge=0)
    """Price of a million input tokens."""
    model_output_usd: float = Field(10, ge=0)
    """Price of a million output tokens."""
    model_cache_read_usd: float = Field(0.1, ge=0)
    """Price of a million input tokens that are read from the prompt cache."""
    own_words: bool = True
    """Let the model add [words of its own](answers.md#the-models-own-words), away from hazards."""
    phrasebook_file: Path | None = None
    """A TOML file of [your own fixed sentences](answers.md#your-own-phrases)."""
    sentence_model_dir: Path | None = None
    """A folder that holds the small model that judges urgency, in place of downloading it."""

    # SMS
    twilio_account_sid: str | None = Field(None, validation_alias=_bare("TWILIO_ACCOUNT_SID"))
    """Twilio account. Without it and the token, the webhooks refuse everything."""
    twilio_auth_token: SecretStr | None = Field(None, validation_alias=_bare("TWILIO_AUTH_TOKEN"))
    """Signs webhooks and authorises sends."""
    twilio_from: str | None = Field(None, validation_alias=_bare("TWILIO_FROM"))
    """The service's number. A reply goes out from the number that was texted."""
    twilio_url: str | None = None
    """Another base URL for Twilio's API."""
    twilio_webhook_secret: SecretStr | None = None
    """The shared secret, if the account signs its webhooks with one instead of the token."""
    sms_segment_usd: float = Field(0.0125, ge=0)
    """Price of one SMS segment, carrier fee included."""
    mms_usd: float = Field(0.03, ge=0)
    """Price of one picture message, carrier fee included."""

    # Limits
    tool_wait_s: float = Field(25, gt=0)
    """How long a tool waits for its job."""
    concurrent_turns: int = Field(140, ge=1)
    """How many texts one API process answers at once. More than the workers can keep up with
    only makes tools time out."""
    sender_hourly_limit: int = Field(60, ge=1)
    """Texts answered for one sender in an hour. Emergencies and keywords do not count."""
    daily_model_usd: float = Field(25, ge=0)
    """Model spend in a UTC day, past which the keyword planner answers."""
    daily_sms_usd: float = Field(100, ge=0)
    """SMS spend in a UTC day, past which only emergencies, keywords and alerts go out."""
    sms_reserve_usd: float = Field(25, ge=0)
    """More that may be spent in that day, only on answers that tell of a hazard within 10 miles."""
    backlog_limit: int = Field(600, ge=1)
    """Senders waiting for an answer, past which the keyword planner answers."""
    admin_requests_per_s: int = Field(200, ge=1)
    """Requests a second that one API process takes on `/admin` and `/mcp`."""

    # Feeds
    feed_mirror: str | None = None
    """When set, every feed and tile request for `https://HOST/PATH` goes to `MIRROR/HOST/PATH`."""
    feed_refresh_s: float = Field(300, gt=0)
    """How often fire snapshots refresh."""
    feed_stale_s: float = Field(3600, gt=0)
    """A fire snapshot older than this is `stale`."""
    feed_expired_s: float = Field(86400, gt=0)
    """A fire snapshot older than this is `unavailable`."""
    feed_doubt_s: float = Field(7200, ge=0)
    """How long a feed's sudden loss of rows or area is doubted before it is believed."""
    feed_unlisted_s: float = Field(21600, ge=0)
    """How long a hazard that vanishes from its feed is still told, as no longer listed."""
    feed_timeout_s: float = Field(30, gt=0)
    """How long a feed may stay silent. A whole reply may take four times as long."""
    contact: str | None = None
    """An e-mail address or URL for the User-Agent, so that data services can reach you."""
    sources_file: Path | None = None
    """A TOML file of the operator's own sources."""
    firms_key: SecretStr | None = None
    """NASA FIRMS map key. Without it the keyless files are read."""
    ipaws: bool = False
    """Read official emergency messages from FEMA's IPAWS. FEMA asks you to register first."""
    airnow_key: SecretStr | None = None
    """AirNow key, to ask its API about each place. Without it the hourly files are read."""
    open_meteo: bool = False
    """Use Open-Meteo's air quality estimate. Its free tier is for non-commercial use only."""
    open_meteo_key: SecretStr | None = None
    """Key for Open-Meteo's paid tier."""
    afdc_key: SecretStr | None = None
    """Alternative Fuels Data Center key. Without it the small `DEMO_KEY` quota applies."""
    ocm_key: SecretStr | None = None
    """Open Charge Map key."""
    home_trail: str = "PCT"
    """The trail that a bare mile means and that help texts teach: a long trail, or an upload."""
    trail_marker_urls: str = ""
    """Where a long trail's mile markers have moved, as `at=URL`. Separate trails with spaces."""
    address_lookup: bool = True
    """Send street addresses to the US Census geocoder. If false, the answer is for the town."""
    geocoder: Literal["off", "photon", "nominatim"] = "off"
    """Where to look up names that the offline gazetteer lacks. Read its usage policy first."""
    geocoder_url: str | None = None
    """Another base URL for the geocoder."""
    overpass_url: str = "https://overpass-api.de/api/interpreter"
    """The Overpass server for named trails and amenities."""

    # Maps
    renderer: Literal["matplotlib", "maplibre"] = "matplotlib"
    """Which renderer draws. `maplibre` needs the extra of that name, and Chromium."""
    chromium: Path | None = None
    """The browser for the MapLibre renderer, if it is not on PATH."""
    basemap_url: str | None = None
    """An XYZ tile URL with `{z}`, `{x}` and `{y}`, in place of USGS topo."""
    satellite_url: str | None = None
    """An XYZ tile URL in place of USGS imagery."""
    basemap_credit: str | None = None
    """The credit printed on maps drawn over your own tile URLs."""
    basemap_max_zoom: int = Field(16, ge=1, le=22)
    """The deepest zoom that the tile server has."""
    terrain_url: str = "https://s3.amazonaws.com/elevation-tiles-prod/terrarium/{z}/{x}/{y}.png"
    """Terrarium elevation tiles, for the MapLibre renderer's 3D terrain."""
    mapbox_token: SecretStr | None = None
    """Draw over Mapbox Static Images. Mind the catch in Mapbox's terms."""
    mapbox_style: str = "mapbox/outdoors-v12"
    """The Mapbox style for topo maps."""
    mapbox_satellite_style: str = "mapbox/satellite-v9"
    """The Mapbox style for imagery."""
    tile_deadline_s: float = Field(4, gt=0)
    """How long one map waits for all its tiles."""
    tile_cache_mb: int = Field(512, ge=1)
    """The size of the tile cache that a machine's render workers share."""

    # Watches
    watch_interval_s: float = Field(60, gt=0)
    """How often watches are checked."""
    watch_daily_alerts: int = Field(4, ge=1)
    """Alerts sent to one person in a day. Evacuation orders are never held back."""
    watch_blind_s: float = Field(3 * 3600, gt=0)
    """How long a watch may be unable to check before its owner is told."""

    @model_validator(mode="before")
    @classmethod
    def _trimmed(cls, given: dict[str, Any]) -> dict[str, Any]:
        """A shell that sources a file saved on Windows leaves a carriage return on each value."""
        values = {name: v.strip() if isinstance(v, str) else v for name, v in given.items()}
        return {name: value for name, value in values.items() if value != ""}

    @field_validator("public_url")
    @classmethod
    def _not_the_webhook(cls, url: str) -> str:
        parts = urlsplit(url)
        path = parts.path.lower().rstrip("/")
        if parts.query or parts.fragment or path.endswith(("/sms", "/sms/status", "/console")):
            raise ValueError(
                f"give only the address, such as {parts.scheme}://{parts.netloc}. With /sms or "
                "anything else after it, every text would be refused"
            )
        return url

    @field_validator("public_url", "s3_url", "twilio_url", "feed_mirror", "flower_url")
    @classmethod
    def _base_url(cls, url: str | None) -> str | None:
        if url is not None and not url.startswith(("http://", "https://")):
            raise ValueError("must start with http:// or https://")
        return url and url.rstrip("/")

    @classmethod
    def variable(cls, field: str) -> str:
        """The environment variable that sets a field."""
        alias = cls.model_fields[field].validation_alias
        return str(alias.choices[0]) if isinstance(alias, AliasChoices) else PREFIX + field.upper()

    def secret(self, field: str) -> str:
        """The value of a secret that the caller cannot work without."""
        value: SecretStr | None = getattr(self, field)
        if value is None:
            raise Misconfigured(f"{self.variable(field)} is not set.")
        return value.get_secret_value()

    def source_secret(self, variable: str) -> str:
        """A key for an added source. The prefix keeps our own secrets from going to a service."""
        if not variable.startswith(_SOURCE_PREFIX):
            raise Misconfigured(f"{variable} must be renamed to start with {_SOURCE_PREFIX}.")
        if (value := _source_secrets(self.data_dir).get(variable.upper())) is None:
            raise Misconfigured(f"{variable} is not set.")
        return value

    @property
    def has_twilio(self) -> bool:
        return bool(self.twilio_account_sid and self.twilio_auth_token)

    @property
    def retention_s(self) -> float:
        return self.retention_days * 86400

    @property
    def user_agent(self) -> str:
        return f"Trailtext/1 ({self.contact or 'self-hosted wildfire SMS service'})"

    def mirrored(self, url: str) -> str:
        """Where a feed or tile request really goes."""
        if self.feed_mirror and url.startswith("https://"):
            return f"{self.feed_mirror}/{url.removeprefix('https://')}"
        return url


class _Explicit(Settings):
    """Settings from arguments alone."""

    @classmethod
    def settings_customise_sources(
        cls, settings_cls: Any, init_settings: PydanticBaseSettingsSource, *args: Any, **kwargs: Any
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return (init_settings,)


def fields_by_variable() -> dict[str, str]:
    """A vendor's variable is also read with our prefix. Its own name comes later, and wins."""
    prefixed = {PREFIX + field.upper(): field for field in Settings.model_fields}
    return prefixed | {Settings.variable(field): field for field in Settings.model_fields}


def settings_from(env: Mapping[str, str]) -> Settings:
    """The settings that a process with this environment reads. No file is read."""
    return validated({name.upper(): Given(value, "") for name, value in env.items() if value})


def validated(given: Mapping[str, Given]) -> Settings:
    """A refusal names each variable that is wrong, and where it was set."""
    names = {field: name for name, field in fields_by_variable().items() if name in given}
    values: dict[str, Any] = {field: given[name].value for field, name in names.items()}
    try:
        return _Explicit(**values)
    except ValidationError as error:
        faults = []
        for fault in error.errors():
            name = str(fault["loc"][0])
            name = names.get(name, name)
            where = f" in {given[name].origin}" if name in given and given[name].origin else ""
            faults.append(f"{name}{where}: {fault['msg'].removeprefix('Value error, ')}")
        raise Misconfigured("; ".join(faults) + ".") from None


def misspelt(given: Mapping[str, Given]) -> list[str]:
    """A sentence about each variable that seems meant as a setting but is not one."""
    known = [*fields_by_variable(), *(PREFIX + name for name in _LAUNCHER_NAMES.split())]
    known += [name for name in given if name.startswith(_SOURCE_PREFIX) and name != _NEAR_MISS]
    return list(unknown_names(given, known))


@functools.cache
def _source_secrets(data_dir: Path) -> dict[str, str]:
    return {n: value for n, (value, _) in gather(data_dir).items() if n.startswith(_SOURCE_PREFIX)}


def load_settings(data_dir: Path | None = None) -> Settings:
    """Read the environment and the settings files. `data_dir` is a command's `--data-dir`."""
    given = gather(data_dir)
    for sentence in misspelt(given):
        _warn_once(sentence)
    return validated(given)


@functools.cache
def _warn_once(sentence: str) -> None:
    # Logging is not set up yet, since it needs the settings.
    print(f"Warning: {sentence}", file=sys.stderr)
