"""Making a site, with no browser."""

import gzip
import json
import re
import shutil
from urllib.error import URLError

import pytest
from encdec_demo.site import runtime  # as the command imports it

from demo.site.build import FILES, build_site
from encdec import InputError
from encdec.publishing.builds import write_build
from encdec.store.model_files import WEIGHTS
from scripts.static_host import static_host

from .. import toy
from ..conftest import FORMAT_1, ROOT


def parts_of(site):
    page = (site / "index.html").read_text("utf-8")
    return json.loads(re.search(r'id="ed-site">(.*?)</script>', page)[1])["parts"]


def unpacked(site, part):
    pieces = (gzip.decompress((site / piece["address"]).read_bytes()) for piece in parts_of(site)[part])
    listing, _, rest = b"".join(pieces).partition(b"\n")
    files, at = {}, 0
    for path, size in json.loads(listing):
        files[path], at = rest[at : at + size], at + size
    return files


def contents(site):
    return {
        path.relative_to(site).as_posix(): path.read_bytes() for path in site.rglob("*") if path.is_file()
    }


@pytest.fixture(scope="module")
def built_site(tiny, tmp_path_factory):
    build_site(tiny, folder := tmp_path_factory.mktemp("made"), with_corpus=True)
    return folder


def test_the_same_model_gives_the_same_files_and_others_in_the_folder_stay(
    command, tiny, built_site, tmp_path
):
    site = shutil.copytree(built_site, tmp_path / "site")
    (site / "CNAME").write_text("mine")
    write_build(site, {f"{FILES}/old-model.bin": b"stale"}, tiny, overwrite=True)
    assert "--overwrite" in command("site", "--out", site, "--model", FORMAT_1, "--with-corpus").err
    assert (
        "--serve" in command("site", "--out", site, "--model", FORMAT_1, "--with-corpus", "--overwrite").err
    )
    assert contents(site) == contents(built_site) | {"CNAME": b"mine"}


def test_the_pieces_of_a_part_make_up_its_files(built_site, tiny):
    assert len(parts_of(built_site)["python"]) > 1
    assert unpacked(built_site, "model")[f"model/{WEIGHTS}"] == (tiny.folder / WEIGHTS).read_bytes()


def test_the_runtime_is_fetched_with_certificates_where_the_system_has_none(tmp_path, monkeypatch):
    def urlopen(url, timeout, context):
        raise URLError(f"{context.cert_store_stats()['x509_ca']} authorities")

    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.setenv(name, str(tmp_path / "none"))
    monkeypatch.setattr(runtime, "cache", lambda: tmp_path)
    monkeypatch.setattr(runtime, "urlopen", urlopen)
    with pytest.raises(InputError, match=r"\([1-9]\d+ authorities"):
        runtime.fetch(runtime.PACKAGES[0])


def test_the_page_asks_for_all_its_scripts_at_once(built_site):
    preloaded = re.findall(
        r'<link rel="modulepreload" href="(.*?)">', (built_site / "index.html").read_text("utf-8")
    )
    names = {address.rpartition("/")[2] for address in preloaded}
    assert "main.js" in names
    for address in preloaded:
        assert set(re.findall(r'from "\./(.+)";', (built_site / address).read_text("utf-8"))) <= names


def test_the_page_names_no_other_host_but_the_papers_and_no_path_of_this_machine(built_site):
    page = (built_site / "index.html").read_text("utf-8").replace('<a href="https://arxiv.org/abs/', "")
    assert not re.findall(r"""(?:src|href)=["'](?:https?:)?/""", page) and "gradio_api" not in page
    for name, content in contents(built_site).items():
        if name.endswith((".json", ".html")):
            assert not re.search(rb"/tmp/|gradio_api|" + re.escape(bytes(ROOT)), content), name


@pytest.mark.parametrize(("served", "cause"), [(None, "not found"), (b"not NumPy", "another checksum")])
def test_a_failed_fetch_says_what_it_needed_and_leaves_the_site(
    command, built_site, tmp_path, monkeypatch, served, cause
):
    site, store = shutil.copytree(built_site, tmp_path / "site"), tmp_path / "store"
    store.mkdir()
    if served:
        (store / "numpy.whl").write_bytes(served)
    (numpy,) = (package for package in runtime.PACKAGES if package.name == "numpy")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(runtime, "cache", lambda: tmp_path / "cache")
    with static_host(store) as host:
        monkeypatch.setattr(runtime, "PACKAGES", [numpy._replace(url=f"{host.url}numpy.whl")])
        status, _, err = command("site", "--out", site, "--model", FORMAT_1, "--with-corpus", "--overwrite")
    assert status == 1 and f"needs numpy {numpy.version}" in err and cause in err and host.url in err
    assert contents(site) == contents(built_site) and not (tmp_path / "cache").exists()


@pytest.mark.install
def test_a_damaged_copy_in_the_cache_is_fetched_again_and_a_sound_one_is_not(tmp_path, monkeypatch):
    (package,) = (package for package in runtime.PACKAGES if package.name == "cachetools")
    (tmp_path / "a.whl").write_bytes(content := runtime.fetch(package))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(runtime, "cache", lambda: tmp_path / "cache")
    with static_host(tmp_path) as host:
        package = package._replace(url=f"{host.url}a.whl")
        assert [runtime.fetch(package), runtime.fetch(package), len(host.asked)] == [content, content, 1]
        (tmp_path / "cache/a.whl").write_bytes(content[:-1])
        assert [runtime.fetch(package), len(host.asked)] == [content, 2]


@pytest.mark.install
def test_no_sentence_of_a_corpus_is_in_a_site_unless_asked_for(command, tmp_path):
    pairs = toy.write(tmp_path / "p.tsv", [(f"Secret number {n} of ours.", f"Un {n}.") for n in "abcdefgh"])
    model, site = tmp_path / "model", tmp_path / "site"
    assert command("train", pairs, "--out", model, "--preset", "tiny", "--max-steps", 1).status == 0

    def quoting(*flags):
        assert "quotes the" in command("site", "--out", site, "--model", model, "--overwrite", *flags).err
        return {
            name.rpartition("-")[2]
            for name, content in contents(site).items()
            if b"Secret number" in (gzip.decompress(content) if name.endswith(".bin") else content)
        }

    assert quoting("--with-corpus") >= {"index.html", "map.bin", "model.bin", "answer.json"}
    assert quoting() == set()
