FROM python:3.13-slim AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore
WORKDIR /source
RUN python -m venv --without-pip /opt/feedsite
COPY requirements.txt .
RUN python -m pip --python /opt/feedsite/bin/python install --no-compile --no-deps --only-binary :all: -r requirements.txt
COPY . .
RUN python -m pip wheel --no-deps --wheel-dir dist .
RUN python -m pip --python /opt/feedsite/bin/python install --no-compile --no-deps dist/*.whl
# The user cannot write bytecode, and would otherwise compile Django at every start.
RUN python -m compileall -q -j 0 /opt/feedsite/lib

FROM python:3.13-slim
# The base image ships the standard library without bytecode.
RUN python -m compileall -q -j 0 -x 'site-packages|/test/' /usr/local/lib/python3.13
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /nonexistent --shell /usr/sbin/nologin feedsite
COPY --from=build /opt/feedsite /opt/feedsite
ENV PATH=/opt/feedsite/bin:$PATH PYTHONUNBUFFERED=1
USER 10001
EXPOSE 8000
CMD ["feedsite", "serve", "--host", "0.0.0.0"]
