name: CI
on:
  push: { branches: [main], tags: ["v*"] }
  pull_request:
permissions: { contents: read }

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with: { distribution: temurin, java-version: 21 }
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run

  images:
    needs: check
    runs-on: ubuntu-24.04
    permissions: { contents: read, packages: write }
    strategy:
      matrix:
        service: [fetcher, extractor, resolver, voter, enricher, curator, projector, site]
    env:
      SERVICE: ${{ matrix.service }}
    steps:
      - uses: actions/checkout@v5
      - run: docker build --build-arg SERVICE --tag "$SERVICE" .
      - run: docker run --rm "$SERVICE" --version
      - name: Push as IMAGE_REPOSITORY/SERVICE:VERSION
        if: github.ref_type == 'tag'
        env:
          REPOSITORY: ${{ vars.IMAGE_REPOSITORY }}
          USERNAME: ${{ vars.REGISTRY_USERNAME || github.actor }}
          PASSWORD: ${{ secrets.REGISTRY_PASSWORD || github.token }}
        run: |
          image="${REPOSITORY:?set the variable IMAGE_REPOSITORY}/$SERVICE:${GITHUB_REF_NAME#v}"
          docker login "${REPOSITORY%%/*}" --username "$USERNAME" --password-stdin <<< "$PASSWORD"
          docker tag "$SERVICE" "$image"
          docker push "$image"
