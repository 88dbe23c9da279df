# `make example`, `make data` and `make test` do their own set-up: Python packages go to .venv and
# conda to .tools. On Debian, missing system packages come from apt-get, through sudo if need be.

PYTHON ?= python3
PYTEST_ARGS ?=
WORKERS ?= 2
MIRROR ?=
BIN := .venv/bin
# The tests start Python and conda hundreds of times, which is far slower without cached bytecode.
unexport PYTHONDONTWRITEBYTECODE
EXECUTORS := .tools/executors/.installed
SNAKEMAKE := .tools/snakemake/bin/snakemake
LOWEST := .tools/lowest
ACTIONLINT := .tools/conda/bin/actionlint
H5AD := .tools/h5ad/.installed
CONDA := .tools/conda/condabin/conda
GIT := .tools/conda/condabin/git
PLATFORMS := x86_64-pc-windows-msvc x86_64-apple-darwin aarch64-apple-darwin aarch64-manylinux_2_28
APT := $(if $(filter 0,$(shell id -u)),,sudo) env DEBIAN_FRONTEND=noninteractive apt-get
R_PACKAGES := "DESeq2", "limma", "edgeR", "samr", "sva", "statmod", "DESeq", "EBSeq", "tximport"
R_DEBIAN := r-bioc-deseq2 r-bioc-limma r-bioc-edger r-cran-samr r-bioc-sva r-cran-statmod \
	r-bioc-deseq r-bioc-ebseq r-bioc-tximport
# What compiling rpy2 takes.
BUILD_DEBIAN := r-base-dev python3-dev libffi-dev libtirpc-dev libdeflate-dev libzstd-dev ca-certificates

# Installs Debian packages, or says what is missing on a system without apt-get.
apt_install = { command -v apt-get >/dev/null || { echo "Please install $(2)." >&2; exit 1; }; \
	$(APT) update -qq && $(APT) install -y -qq --no-install-recommends $(1); }

.PHONY: example data test test-slow lowest wheels lint format schema sources setup r chromium firefox \
	libreoffice slurm

example: .venv/.installed
	$(BIN)/dcut run --configfile config/config.yaml

# The tests' data folder, tests/data. To take the published files from a folder: MIRROR=FOLDER
data: .venv/.test-installed
	$(BIN)/snakemake gather_test_data --cores $(WORKERS) $(if $(MIRROR),--config 'mirror=$(MIRROR)')

test: setup lint
	$(BIN)/pytest --numprocesses=$(WORKERS) --dist=loadfile --no-loadscope-reorder -m 'not slow' $(PYTEST_ARGS)
	PYTHONPATH=$(CURDIR)/$(dir $(H5AD)) $(BIN)/pytest -m h5ad

test-slow: setup
	$(BIN)/pytest --numprocesses=$(WORKERS) --dist=loadfile -m slow $(PYTEST_ARGS)

# The example on the oldest versions that pyproject.toml allows. An extra can ask for newer ones,
# so try each apart: make lowest EXTRA=h5ad
lowest: .venv/.test-installed
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install --python $(LOWEST) --resolution lowest-direct --editable '.[$(EXTRA)]'
	$(LOWEST)/bin/dcut run --configfile config/config.yaml --out $(LOWEST)/by_dcut
	$(LOWEST)/bin/snakemake --quiet all --directory $(LOWEST)/by_snakemake

# Whether an installation needs no compiler. pip takes the newest version with or without a wheel,
# so the versions are chosen first. Snakemake's connection-pool has no wheel, but is pure Python.
wheels: .venv/.test-installed
	@set -e; for platform in $(PLATFORMS); do for python in 3.11 3.12 3.13 3.14; do \
		echo "$$platform, Python $$python"; \
		resolve="$(BIN)/uv pip compile --quiet --python-platform $$platform --python-version $$python"; \
		chosen=$$($$resolve pyproject.toml --extra h5ad); \
		echo "$$chosen" | $$resolve - --no-deps --only-binary :all: --no-binary connection-pool >/dev/null; \
	done; done

lint: .venv/.test-installed $(ACTIONLINT)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile rules benchmark/rules
	$(BIN)/snakemake benchmark --lint
	$(ACTIONLINT) .github/workflows/*.yaml

format: .venv/.test-installed
	$(BIN)/ruff format .
	$(BIN)/snakefmt Snakefile rules benchmark/rules

schema: .venv/.installed
	$(BIN)/python -m dcut.workflow.schema > config/config.schema.yaml

sources: .venv/.installed
	$(BIN)/python -m dcut.workflow.sources > rules/sources.txt

# A machine with any part of Slurm is left as it is. The test starts its own daemons.
slurm:
	@command -v sbatch >/dev/null || test -e /etc/slurm/slurm.conf || test -e /usr/sbin/slurmd \
		|| ! command -v apt-get >/dev/null \
		|| $(call apt_install,slurmctld slurmd slurm-client munge,Slurm and munge)

chromium:
	@command -v chromium >/dev/null || $(call apt_install,chromium,Chromium)

firefox:
	@command -v firefox-esr >/dev/null || command -v firefox >/dev/null \
		|| $(call apt_install,firefox-esr,Firefox)

libreoffice:
	@command -v localc >/dev/null || $(call apt_install,libreoffice-calc,LibreOffice Calc)

setup: r chromium firefox libreoffice slurm .venv/.test-installed $(CONDA) $(GIT) $(EXECUTORS) $(H5AD) $(SNAKEMAKE)

r:
	@Rscript -e 'for (name in c($(R_PACKAGES))) packageVersion(name)' 2>/dev/null \
		&& { ! command -v dpkg >/dev/null || dpkg -s $(BUILD_DEBIAN) >/dev/null 2>&1; } \
		|| $(call apt_install,$(R_DEBIAN) $(BUILD_DEBIAN),R with DESeq2 limma edgeR samr sva statmod DESeq EBSeq and tximport)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "dcut needs Python 3.11 or newer")'
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || $(call apt_install,python3-venv,the venv module of Python)
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

# rpy2 is compiled against R, so R comes first.
.venv/.test-installed: pyproject.toml | $(BIN)/pip r
	$(BIN)/pip install --quiet --editable '.[r,test]'
	@touch $@ .venv/.installed

$(CONDA): | .venv/.test-installed
	$(BIN)/python .ci/install_conda.py .tools/conda

$(ACTIONLINT): | $(CONDA)
	$(CONDA) install --quiet --yes --name base --override-channels --channel conda-forge actionlint

# GitPython, through which Snakemake fetches a module, refuses Debian 12's older Git.
$(GIT): | $(CONDA)
	$(CONDA) install --quiet --yes --name base --override-channels --channel conda-forge 'git>=2.52'
	ln -sf ../bin/git $@

# The extra `cluster`. In .venv, every start of Snakemake would load these and call on Slurm.
$(EXECUTORS): pyproject.toml | .venv/.test-installed
	$(BIN)/pip install --quiet --no-deps --upgrade --target $(@D)/slurm \
		snakemake-executor-plugin-slurm snakemake-executor-plugin-slurm-jobstep
	$(BIN)/pip install --quiet --no-deps --upgrade --target $(@D)/cluster-generic \
		snakemake-executor-plugin-cluster-generic
	@touch $@

# The extra `h5ad`. In .venv, it would hold pandas back.
$(H5AD): pyproject.toml | .venv/.test-installed
	rm -rf $(@D)
	$(BIN)/uv pip install --quiet --python $(BIN)/python --target $(@D) -r pyproject.toml --extra h5ad
	@touch $@

# Snakemake with nothing beside it, as those have it who leave the rest to conda.
$(SNAKEMAKE): | .venv/.test-installed
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .tools/snakemake
	$(BIN)/uv pip install --quiet --compile-bytecode --python .tools/snakemake 'snakemake<10'
